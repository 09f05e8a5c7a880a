import { Suspense, type ReactNode } from "react";
import { Notice } from "@/components/notice";

const themeScript = `document.documentElement.dataset.theme = localStorage.getItem("theme") || "light"`;

export default function RootLayout({ children }: { children: ReactNode }) {
  return (
    <html lang="en" suppressHydrationWarning>
      <body>
        <script dangerouslySetInnerHTML={{ __html: themeScript }} />
        <Suspense><Notice /></Suspense>
        {children}
      </body>
    </html>
  );
}
