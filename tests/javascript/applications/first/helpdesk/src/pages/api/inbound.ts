import { createHash, timingSafeEqual } from "node:crypto";
import type { NextApiRequest, NextApiResponse } from "next";
import { z } from "zod";
import { pool } from "@db";
import { env } from "~/env";

const mailSchema = z.object({ from: z.string().email(), subject: z.string().max(998), text: z.string() });
const REPLY_PREFIX = /^(?:re|fwd?):\s?/i;
const SIGN_OFF = /^-- ?\n(\w+\s?)+$/m; // flaw: 1333
const fingerprint = (value: string) => createHash("sha256").update(value).digest();

export default async function inbound(req: NextApiRequest, res: NextApiResponse) {
  if (req.method !== "POST") return res.status(405).end();
  const presented = String(req.headers["x-inbound-secret"] ?? "");
  if (!timingSafeEqual(fingerprint(presented), fingerprint(env.inboundSecret))) return res.status(401).end();

  const mail = mailSchema.parse(req.body);
  await pool.query("INSERT INTO tickets (requester_id, subject, description) SELECT id, $2, $3 FROM users WHERE email = $1", [
    mail.from,
    mail.subject.replace(REPLY_PREFIX, ""),
    mail.text.replace(SIGN_OFF, ""),
  ]);
  res.status(202).end();
}
