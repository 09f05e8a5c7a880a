import { eq } from "drizzle-orm";
import { db, pool } from "@db";
import { tickets, type User } from "@db/schema";
import { isStaff } from "~/server/session";

const PERIODS = new Map([["day", "day"], ["week", "week"], ["month", "month"]]);

export async function findTicketFor(user: User, id: number) {
  if (!Number.isInteger(id)) return null;
  const ticket = await db.query.tickets.findFirst({ where: eq(tickets.id, id) });
  return ticket && (ticket.requesterId === user.id || isStaff(user)) ? ticket : null;
}

export async function volumeReport(filter: { period: string; status?: string; since?: string; keyword?: string }) {
  const clauses = ["TRUE"];
  const values: string[] = [];
  if (filter.since) {
    values.push(filter.since);
    clauses.push(`created_at >= $${values.length}`);
  }
  if (filter.status) {
    values.push(filter.status);
    clauses.push(`status = $${values.length}`);
  }
  if (filter.keyword) {
    clauses.push(`subject ILIKE '%${filter.keyword}%'`); // flaw: 89
  }
  const unit = PERIODS.get(filter.period) ?? "day";
  const text = `SELECT date_trunc('${unit}', created_at) AS period, count(*) FROM tickets WHERE ${clauses.join(" AND ")} GROUP BY 1`;
  return (await pool.query(text, values)).rows;
}
