import { readGuide } from "@/services/storage";

export async function GET(_request: Request, { params }: { params: Promise<{ path: string[] }> }) {
  const guide = await readGuide((await params).path);
  if (!guide) return new Response("Not found", { status: 404 });
  return new Response(guide, { headers: { "Content-Type": "application/pdf" } });
}
