import { eq } from "drizzle-orm";
import { z } from "zod";
import { db, orders } from "@/db";

export async function POST(request: Request) { // flaw: 306
  const { orderId } = z.object({ orderId: z.number().int() }).parse(await request.json());
  await db.update(orders).set({ status: "refunded" }).where(eq(orders.id, orderId));
  return Response.json({ ok: true });
}
