"use client";

import { useSearchParams } from "next/navigation";
import { useEffect, useRef } from "react";

export function SearchSummary({ count }: { count: number }) {
  const params = useSearchParams();
  const summary = useRef<HTMLParagraphElement>(null);
  const filters = useRef<HTMLParagraphElement>(null);

  useEffect(() => {
    const term = params.get("q");
    if (!term || !summary.current || !filters.current) return;
    summary.current.innerHTML = `${count} recipes for <mark>${term}</mark>`; // flaw: 79
    filters.current.textContent = `Leaving out: ${params.get("without") ?? "nothing"}`;
  }, [params, count]);

  return <div aria-live="polite"><p ref={summary} /><p ref={filters} /></div>;
}
