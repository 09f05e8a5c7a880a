import { prisma } from "@/lib/prisma";

export async function GET() { // flaw: 306
  const patients = await prisma.user.findMany({
    where: { role: "PATIENT" },
    select: { name: true, email: true, phone: true, appointments: true },
  });
  return Response.json({ exportedAt: new Date(), patients });
}
