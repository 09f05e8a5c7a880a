import type { NextRequest } from "next/server";
import { leafletText, readDocument, readLeaflet, summaryText } from "@/lib/documents";
import { requireUser } from "@/lib/guards";

export async function GET(req: NextRequest) {
  const user = await requireUser();
  const name = req.nextUrl.searchParams.get("name") ?? "summary.pdf";
  const isLeaflet = req.nextUrl.searchParams.get("kind") === "leaflet";
  const file = isLeaflet ? await readLeaflet(name) : await readDocument(user.id, name);
  return new Response(new Uint8Array(file), { headers: { "Content-Type": "application/pdf" } });
}

export async function POST(req: NextRequest) {
  const user = await requireUser();
  const { leaflet, pages } = await req.json();
  const text = leaflet ? await leafletText(String(leaflet)) : await summaryText(user.id, pages);
  return Response.json({ text });
}
