import { NextResponse, type NextRequest } from "next/server";
import { z } from "zod";
import { importFeed, importPage, lookUpNutrition } from "@/services/importer";

const bodySchema = z.object({ url: z.string().url(), kind: z.enum(["page", "feed"]) });

export async function GET(request: NextRequest) {
  return NextResponse.json(await lookUpNutrition(request.nextUrl.searchParams.get("ingredient") ?? ""));
}

export async function POST(request: NextRequest) {
  const { url, kind } = bodySchema.parse(await request.json());
  return NextResponse.json(kind === "feed" ? await importFeed(url) : await importPage(url));
}
