import type { ReactNode } from "react";

const THEME_SCRIPT = `document.documentElement.dataset.theme = localStorage.getItem("theme") || "light"`;

export default function RootLayout({ children }: { children: ReactNode }) {
  return (
    <html lang="en">
      <head><script dangerouslySetInnerHTML={{ __html: THEME_SCRIPT }} /></head>
      <body>{children}</body>
    </html>
  );
}
