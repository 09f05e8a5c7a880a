export async function loadCalendar(feedUrl: string) {
  const response = await fetch(feedUrl.replace(/^webcal:/, "https:"), { cache: "no-store" }); // flaw: 918
  const body = await response.text();
  return body.split("\n").filter((line) => line.startsWith("DTSTART")).map((line) => line.trim().slice(-8));
}

export async function forecast(city: string): Promise<string> {
  const response = await fetch(`https://weather.example.com/v1/today?city=${encodeURIComponent(city)}`);
  return response.ok ? (await response.json()).summary : "";
}
