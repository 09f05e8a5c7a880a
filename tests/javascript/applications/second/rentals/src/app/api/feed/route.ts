import type { NextRequest } from "next/server";
import { readFeedToken } from "@/lib/tokens";
import { hostBookings } from "@/services/listings";

export async function GET(request: NextRequest) {
  const hostId = readFeedToken(request.nextUrl.searchParams.get("token") ?? "");
  if (!hostId) return Response.json({ error: "Unknown feed" }, { status: 401 });
  return Response.json(await hostBookings(hostId));
}
