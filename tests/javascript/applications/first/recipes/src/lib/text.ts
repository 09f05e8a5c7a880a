const ENTITIES: Record<string, string> = { "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", "'": "&#39;" };

export const escapeHtml = (text: string) => text.replace(/[&<>"']/g, (char) => ENTITIES[char]);
export const escapeRegExp = (text: string) => text.replace(/[.*+?^${}()|[\]\\]/g, "\\$&");

export function formatText(text: string) {
  return text
    .split("\n\n")
    .map((block) => `<p>${block.replace(/\*\*([^*]{1,200})\*\*/g, "<strong>$1</strong>")}</p>`)
    .join("");
}

export function mentions(lines: string[], term: string) {
  const pattern = new RegExp(`\\b${escapeRegExp(term)}`, "i");
  return lines.some((line) => pattern.test(line));
}

export function withoutIngredients<T extends { ingredients: string[] }>(recipes: T[], names: string[]) {
  if (names.length === 0) return recipes;
  const pattern = new RegExp(`\\b(${names.join("|")})\\b`, "i"); // flaw: 1333
  return recipes.filter((recipe) => !recipe.ingredients.some((line) => pattern.test(line)));
}
