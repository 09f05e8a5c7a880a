"use server";

import bcrypt from "bcryptjs";
import { eq } from "drizzle-orm";
import { redirect } from "next/navigation";
import { z } from "zod";
import { db, users } from "@db";
import { startSession } from "@/lib/auth";
import { redeemReset, sendResetLink } from "@/services/passwords";

const loginForm = z.object({ email: z.string().email(), password: z.string(), next: z.string().default("/account") });
const resetForm = z.object({ token: z.string().min(10), password: z.string().min(12).max(72) });

export async function login(formData: FormData) {
  const { email, password, next } = loginForm.parse(Object.fromEntries(formData));
  const user = await db.query.users.findFirst({ where: eq(users.email, email) });
  if (!user || !(await bcrypt.compare(password, user.passwordHash))) {
    redirect(`/login?failed=1&next=${encodeURIComponent(next)}`);
  }
  await startSession({ userId: user.id, role: user.role });
  redirect(next.startsWith("/") ? next : "/account"); // flaw: 601
}

export async function forgotPassword(formData: FormData) {
  await sendResetLink(z.string().email().parse(formData.get("email")));
}

export async function resetPassword(formData: FormData) {
  const { token, password } = resetForm.parse(Object.fromEntries(formData));
  await redeemReset(token, password);
  redirect("/login");
}
