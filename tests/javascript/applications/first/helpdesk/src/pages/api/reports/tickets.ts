import type { NextApiRequest, NextApiResponse } from "next";
import { pool } from "@db";

export default async function exportTickets(req: NextApiRequest, res: NextApiResponse) { // flaw: 306
  const limit = Math.min(Math.max(parseInt(String(req.query.limit), 10) || 500, 1), 5000);
  const { rows } = await pool.query(
    `SELECT t.id, t.subject, t.description, u.email FROM tickets t JOIN users u ON u.id = t.requester_id ORDER BY t.id DESC LIMIT ${limit}`,
  );
  res.setHeader("Content-Disposition", 'attachment; filename="tickets.json"');
  res.json(rows);
}
