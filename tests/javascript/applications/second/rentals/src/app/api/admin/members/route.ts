import { eq } from "drizzle-orm";
import { z } from "zod";
import { db, users } from "@db";
import { requireAdmin } from "@/lib/auth";

export async function GET() { // flaw: 306
  const members = await db.select({ id: users.id, name: users.name, email: users.email, phone: users.phone }).from(users);
  return Response.json(members, { headers: { "Cache-Control": "no-store" } });
}

export async function PATCH(request: Request) {
  await requireAdmin();
  const { id, role } = z.object({ id: z.number().int(), role: z.enum(["member", "admin"]) }).parse(await request.json());
  await db.update(users).set({ role }).where(eq(users.id, id));
  return new Response(null, { status: 204 });
}
