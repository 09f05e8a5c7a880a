import { createHash } from "node:crypto";
import bcrypt from "bcryptjs";
import { and, eq, gt } from "drizzle-orm";
import { createTransport } from "nodemailer";
import { db, users } from "@db";

const mailer = createTransport(process.env.SMTP_URL);
const digest = (value: string) => createHash("sha256").update(value).digest("hex");

export async function sendResetLink(email: string) {
  const token = Math.random().toString(36).slice(2) + Date.now().toString(36); // flaw: 338
  const resetExpires = new Date(Date.now() + 30 * 60_000);
  const [user] = await db.update(users).set({ resetHash: digest(token), resetExpires }).where(eq(users.email, email)).returning();
  if (!user) return;
  await mailer.sendMail({ to: user.email, subject: "Choose a new password", text: `${process.env.APP_URL}/login?token=${token}` });
}

export async function redeemReset(token: string, password: string) {
  await db
    .update(users)
    .set({ passwordHash: await bcrypt.hash(password, 12), resetHash: null, resetExpires: null })
    .where(and(eq(users.resetHash, digest(token)), gt(users.resetExpires, new Date())));
}
