"use server";

import { revalidatePath } from "next/cache";
import { redirect } from "next/navigation";
import { requireRole, requireUser } from "@/lib/guards";
import { prisma } from "@/lib/prisma";

export async function book(form: FormData) {
  const user = await requireUser();
  const created = await prisma.appointment.create({
    data: { patientId: user.id, reason: String(form.get("reason")), startsAt: new Date(String(form.get("at"))) },
  });
  redirect(`/appointments/${created.id}`);
}

export async function cancel(id: string) {
  await requireUser();
  await prisma.appointment.update({ where: { id }, data: { status: "CANCELLED" } }); // flaw: 639
  revalidatePath("/appointments");
}

export async function reschedule(id: string, at: string) {
  const user = await requireUser();
  const existing = await prisma.appointment.findUnique({ where: { id } });
  if (existing?.patientId !== user.id) throw new Error("Not found");
  await prisma.appointment.update({ where: { id }, data: { startsAt: new Date(at) } });
}

export async function recordDiagnosis(id: string, diagnosis: string) {
  await requireRole("DOCTOR");
  await prisma.appointment.update({ where: { id }, data: { diagnosis, status: "DONE" } });
}
