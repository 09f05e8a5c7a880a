import DOMPurify from "isomorphic-dompurify";
import { marked } from "marked";

const ENTITIES: Record<string, string> = { "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", "'": "&#39;" };

export const escapeHtml = (text: string) => text.replace(/[&<>"']/g, (char) => ENTITIES[char]);
export const markdown = (source: string) => marked.parse(source, { async: false });
export const article = (source: string) => DOMPurify.sanitize(markdown(source));
export const htmlPage = (title: string, body: string) => `<!doctype html><title>${escapeHtml(title)}</title><body>${body}</body>`;
