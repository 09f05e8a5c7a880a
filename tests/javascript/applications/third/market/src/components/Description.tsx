"use client";

import { useState } from "react";

export function Description({ html }: { html: string }) {
  const [open, setOpen] = useState(false);
  return (
    <section className={open ? "expanded" : "clamped"}>
      <div dangerouslySetInnerHTML={{ __html: html }} /> {/* flaw: 79 */}
      <button onClick={() => setOpen(!open)}>{open ? "Less" : "More"}</button>
    </section>
  );
}
