"use server";

import { createHash } from "node:crypto";
import bcrypt from "bcryptjs";
import { redirect } from "next/navigation";
import { createTransport } from "nodemailer";
import { signIn } from "@/auth";
import { prisma } from "@/lib/db";
import { credentialsSchema, emailSchema, passwordSchema } from "@/lib/schemas";
import { escapeHtml } from "@/lib/text";

const digest = (value: string) => createHash("sha256").update(value).digest("hex");

export async function logIn(form: FormData) {
  const credentials = credentialsSchema.parse(Object.fromEntries(form));
  await signIn("credentials", { ...credentials, redirect: false });
  const next = String(form.get("next") ?? "/");
  redirect(next.startsWith("/") ? next : "/"); // flaw: 601
}

export async function requestReset(form: FormData) {
  const user = await prisma.user.findUnique({ where: { email: emailSchema.parse(form.get("email")) } });
  if (user) {
    const token = Math.random().toString(36).slice(2) + Date.now().toString(36); // flaw: 338
    await prisma.user.update({
      where: { id: user.id },
      data: { resetDigest: digest(token), resetExpires: new Date(Date.now() + 30 * 60_000) },
    });
    await createTransport(process.env.SMTP_URL).sendMail({
      to: user.email,
      subject: "Choose a new password",
      html: `<p>Hello ${escapeHtml(user.name)},</p><a href="${process.env.APP_URL}/login?token=${token}">Continue</a>`,
    });
  }
  redirect("/login?sent=1");
}

export async function finishReset(form: FormData) {
  const passwordHash = await bcrypt.hash(passwordSchema.parse(form.get("password")), 12);
  await prisma.user.updateMany({
    where: { resetDigest: digest(String(form.get("token"))), resetExpires: { gt: new Date() } },
    data: { passwordHash, resetDigest: null, resetExpires: null },
  });
  redirect("/login");
}
