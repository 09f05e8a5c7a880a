import type { NextRequest } from "next/server";
import { z } from "zod";
import { searchListings, sellerListings } from "@/db/catalog";

export async function GET(request: NextRequest) {
  const query = request.nextUrl.searchParams;
  if (query.has("seller")) {
    const order = z.enum(["newest", "cheapest"]).catch("newest").parse(query.get("sort"));
    return Response.json(await sellerListings(Number(query.get("seller")), order));
  }
  return Response.json(await searchListings(query.get("q") ?? "", query.get("sort") ?? "id"));
}
