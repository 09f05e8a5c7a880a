import { requireUser } from "@/lib/guards";

export async function GET(req: Request) {
  await requireUser();
  const code = new URL(req.url).searchParams.get("code") ?? "";
  const res = await fetch(`https://labs.example.com/catalog?code=${encodeURIComponent(code)}`);
  return Response.json(await res.json());
}

export async function POST(req: Request) {
  await requireUser();
  const { reportUrl } = await req.json();
  const res = await fetch(reportUrl, { cache: "no-store" }); // flaw: 918
  return Response.json({ preview: await res.text() });
}
