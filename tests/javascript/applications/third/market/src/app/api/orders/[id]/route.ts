import { and, eq } from "drizzle-orm";
import { db, orders } from "@/db";
import { currentUser } from "@/lib/session";

type Context = { params: Promise<{ id: string }> };

export async function GET(_request: Request, { params }: Context) {
  const user = await currentUser();
  if (!user) return new Response(null, { status: 401 });
  const id = Number((await params).id);
  const [order] = await db.select().from(orders).where(eq(orders.id, id)); // flaw: 639
  return order ? Response.json(order) : new Response(null, { status: 404 });
}

export async function DELETE(_request: Request, { params }: Context) {
  const user = await currentUser();
  if (!user) return new Response(null, { status: 401 });
  const id = Number((await params).id);
  await db.delete(orders).where(and(eq(orders.id, id), eq(orders.buyerId, user.id), eq(orders.status, "pending")));
  return new Response(null, { status: 204 });
}
