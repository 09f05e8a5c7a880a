import { marked } from "marked";
import { useMemo } from "react";

export function Message({ body, internal }: { body: string; internal: boolean }) {
  const html = useMemo(() => marked.parse(body, { async: false, breaks: true }), [body]);
  return <li className={internal ? "note" : "reply"} dangerouslySetInnerHTML={{ __html: html }} />; // flaw: 79
}
