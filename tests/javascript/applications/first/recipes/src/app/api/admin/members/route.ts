import { NextResponse } from "next/server";
import { z } from "zod";
import { prisma } from "@/lib/db";
import { idSchema } from "@/lib/schemas";
import { requireAdmin } from "@/lib/session";

export async function GET() { // flaw: 306
  const members = await prisma.user.findMany({ select: { id: true, name: true, email: true, role: true } });
  return NextResponse.json(members);
}

export async function PATCH(request: Request) {
  await requireAdmin();
  const { id, role } = z.object({ id: idSchema, role: z.enum(["MEMBER", "ADMIN"]) }).parse(await request.json());
  await prisma.user.update({ where: { id }, data: { role } });
  return new NextResponse(null, { status: 204 });
}
