import { notFound } from "next/navigation";
import { cancel } from "@/app/actions/appointments";
import { requireUser } from "@/lib/guards";
import { prisma } from "@/lib/prisma";

export default async function Page({ params }: { params: Promise<{ id: string }> }) {
  await requireUser();
  const { id } = await params;
  const appointment = await prisma.appointment.findUnique({ where: { id } }); // flaw: 639
  if (!appointment) notFound();
  return (
    <form action={cancel.bind(null, appointment.id)}>
      <h1>{appointment.reason}</h1>
      <p>{appointment.diagnosis ?? "No diagnosis yet"}</p>
      <button>Cancel appointment</button>
    </form>
  );
}
