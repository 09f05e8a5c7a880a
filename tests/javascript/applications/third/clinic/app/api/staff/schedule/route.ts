import { prisma } from "@/lib/prisma";

export async function GET() {
  const schedule = await prisma.appointment.findMany({
    where: { status: "BOOKED", startsAt: { gte: new Date() } },
    include: { patient: { select: { name: true, phone: true } } },
  });
  return Response.json(schedule);
}
