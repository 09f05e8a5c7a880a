import type { NextRequest } from "next/server";
import { readCard, readPhoto } from "@/services/photos";

export async function GET(request: NextRequest) {
  const { searchParams } = request.nextUrl;
  const card = searchParams.get("card");
  try {
    const bytes = card ? await readCard(card) : await readPhoto(searchParams.get("photo") ?? "");
    return new Response(new Uint8Array(bytes), { headers: { "Content-Type": "image/jpeg", "X-Content-Type-Options": "nosniff" } });
  } catch {
    return new Response("Not found", { status: 404 });
  }
}
