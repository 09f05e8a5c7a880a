const FEED_HOSTS = new Set(["feeds.kitchen.example", "seasonal.kitchen.example"]);

export async function importPage(address: string) {
  const response = await fetch(address, { signal: AbortSignal.timeout(5000) }); // flaw: 918
  const html = (await response.text()).slice(0, 200_000);
  const title = /<title>([^<]{1,120})<\/title>/i.exec(html)?.[1] ?? "Imported recipe";
  return { title, method: html.replace(/<[^<>]{0,500}>/g, " ").slice(0, 10_000) };
}

export async function importFeed(address: string) {
  const url = new URL(address);
  if (url.protocol !== "https:" || !FEED_HOSTS.has(url.host)) throw new Error("Unsupported feed");
  const response = await fetch(url, { redirect: "error", signal: AbortSignal.timeout(5000) });
  return response.json();
}

export async function lookUpNutrition(ingredient: string) {
  const response = await fetch(`https://nutrition.example/v2/foods?name=${encodeURIComponent(ingredient)}`);
  return response.json();
}
