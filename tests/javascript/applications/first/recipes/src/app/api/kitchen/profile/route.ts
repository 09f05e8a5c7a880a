import { NextResponse } from "next/server";
import { prisma } from "@/lib/db";
import { profileSchema } from "@/lib/schemas";
import { requireUser } from "@/lib/session";

export async function PATCH(request: Request) {
  const user = await requireUser();
  const parsed = profileSchema.safeParse(await request.json());
  if (!parsed.success) return NextResponse.json(parsed.error.flatten(), { status: 422 });
  const saved = await prisma.user.update({ where: { id: user.id }, data: parsed.data }); // flaw: 915
  return NextResponse.json({ name: saved.name, bio: saved.bio });
}
