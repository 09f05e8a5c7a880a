import type { Appointment } from "@prisma/client";
import { prisma } from "./prisma";

export function searchAppointments(patientId: string, term: string) {
  const query = `SELECT * FROM "Appointment" WHERE "patientId" = $1 AND reason ILIKE '%${term}%'`;
  return prisma.$queryRawUnsafe<Appointment[]>(query, patientId); // flaw: 89
}

export function appointmentsByStatus(patientId: string, status: string) {
  return prisma.$queryRaw<Appointment[]>`
    SELECT * FROM "Appointment" WHERE "patientId" = ${patientId} AND status = ${status}`;
}
