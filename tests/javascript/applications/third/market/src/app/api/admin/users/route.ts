import { eq } from "drizzle-orm";
import { z } from "zod";
import { db, users } from "@/db";
import { currentUser } from "@/lib/session";

export async function GET() {
  const user = await currentUser();
  if (!user?.isAdmin) return new Response(null, { status: 403 });
  return Response.json(await db.select({ id: users.id, email: users.email }).from(users));
}

export async function PATCH(request: Request) { // flaw: 862
  const user = await currentUser();
  if (!user) return new Response(null, { status: 401 });
  const { id, suspended } = z.object({ id: z.number(), suspended: z.boolean() }).parse(await request.json());
  await db.update(users).set({ suspended }).where(eq(users.id, id));
  return Response.json({ ok: true });
}
