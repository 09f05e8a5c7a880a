import type { NextRequest } from "next/server";
import { z } from "zod";
import { requireUser } from "@/lib/auth";
import { earnings } from "@/services/listings";
import { readStatement } from "@/services/storage";

const query = z.object({ period: z.enum(["week", "month"]).default("month"), since: z.string().default("2024-01-01"), statement: z.string().optional() });

export async function GET(request: NextRequest) {
  const { userId } = await requireUser();
  const { period, since, statement } = query.parse(Object.fromEntries(request.nextUrl.searchParams));
  if (statement) {
    return new Response(await readStatement(userId, statement), { headers: { "Content-Type": "application/pdf" } });
  }
  return Response.json(await earnings(userId, period, since));
}
