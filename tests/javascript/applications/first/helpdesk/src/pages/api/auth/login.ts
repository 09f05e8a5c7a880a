import argon2 from "argon2";
import { eq } from "drizzle-orm";
import type { NextApiRequest, NextApiResponse } from "next";
import { db } from "@db";
import { users } from "@db/schema";
import { startSession } from "~/server/session";

export default async function login(req: NextApiRequest, res: NextApiResponse) {
  if (req.method !== "POST" || req.headers["sec-fetch-site"] === "cross-site") return res.status(405).end();
  const user = await db.query.users.findFirst({ where: eq(users.email, String(req.body.email)) });
  if (!user || !(await argon2.verify(user.passwordHash, String(req.body.password)))) {
    return res.status(401).json({ error: "Wrong email or password" });
  }
  await startSession(res, user.id);
  res.status(204).end();
}
