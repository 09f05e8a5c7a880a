import sanitizeHtml from "sanitize-html";

export const richText = (html: string) => sanitizeHtml(html, { allowedTags: ["p", "b", "i", "ul", "li", "br"], allowedAttributes: {} });
export const withLineBreaks = (text: string) => text.trim().replace(/\r?\n/g, "<br />");
export const money = (cents: number) => `€${(cents / 100).toFixed(2)}`;

export function splitOnTerm(text: string, term: string) {
  const literal = term.replace(/[.*+?^${}()|[\]\\]/g, "\\$&");
  return term ? text.split(new RegExp(`(${literal})`, "i")) : [text];
}

export function mentionsAll(text: string, words: string[]) {
  return words.every((word) => new RegExp(`\\b${word}\\b`, "i").test(text)); // flaw: 1333
}
