import { createHash, randomBytes } from "node:crypto";
import type { ServerResponse } from "node:http";
import { serialize } from "cookie";
import { and, eq, gt } from "drizzle-orm";
import type { NextApiHandler, NextApiRequest, NextApiResponse } from "next";
import { db } from "@db";
import { sessions, users, type User } from "@db/schema";

const COOKIE = "hd_session";
const LIFETIME = 60 * 60 * 12;
const sha256 = (value: string) => createHash("sha256").update(value).digest("hex");

export async function startSession(res: ServerResponse, userId: number) {
  const token = randomBytes(32).toString("base64url");
  await db.insert(sessions).values({ digest: sha256(token), userId, expiresAt: new Date(Date.now() + LIFETIME * 1000) });
  res.setHeader("Set-Cookie", serialize(COOKIE, token, { httpOnly: true, secure: true, sameSite: "lax", path: "/", maxAge: LIFETIME }));
}

export async function getUser(req: { cookies: Partial<Record<string, string>> }): Promise<User | null> {
  const token = req.cookies[COOKIE];
  if (!token) return null;
  const [row] = await db
    .select({ user: users })
    .from(sessions)
    .innerJoin(users, eq(users.id, sessions.userId))
    .where(and(eq(sessions.digest, sha256(token)), gt(sessions.expiresAt, new Date())));
  return row?.user ?? null;
}

export const isStaff = (user: User) => user.role === "agent" || user.role === "admin";

type Handler = (req: NextApiRequest, res: NextApiResponse, user: User) => Promise<unknown>;

export function withUser(handler: Handler, roles?: User["role"][]): NextApiHandler {
  return async (req, res) => {
    const user = await getUser(req);
    if (!user) return res.status(401).json({ error: "Not signed in" });
    if (roles && !roles.includes(user.role)) return res.status(403).json({ error: "Not allowed" });
    await handler(req, res, user);
  };
}
