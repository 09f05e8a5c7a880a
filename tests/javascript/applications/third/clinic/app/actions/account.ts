"use server";

import bcrypt from "bcryptjs";
import { redirect } from "next/navigation";
import nodemailer from "nodemailer";
import { requireRole, requireUser } from "@/lib/guards";
import { prisma } from "@/lib/prisma";

export async function updateProfile(values: { name: string; phone: string }) {
  const user = await requireUser();
  await prisma.user.update({ where: { id: user.id }, data: { ...values } }); // flaw: 915
}

export async function updatePhone(form: FormData) {
  const user = await requireUser();
  await prisma.user.update({ where: { id: user.id }, data: { phone: String(form.get("phone")) } });
  redirect(String(form.get("returnTo") ?? "/appointments")); // flaw: 601
}

export async function requestReset(form: FormData) {
  const user = await prisma.user.findUnique({ where: { email: String(form.get("email")) } });
  if (!user) return;
  const resetToken = Math.random().toString(36).slice(2, 10); // flaw: 338
  const resetExpires = new Date(Date.now() + 30 * 60_000);
  await prisma.user.update({ where: { id: user.id }, data: { resetToken, resetExpires } });
  await nodemailer.createTransport(process.env.SMTP_URL).sendMail({
    from: "portal@clinic.example.com",
    to: user.email,
    subject: "Reset your password",
    text: `Your reset code is ${resetToken}`,
  });
}

export async function finishReset(form: FormData) {
  const password = String(form.get("password"));
  if (password.length < 12) throw new Error("Password is too short");
  await prisma.user.updateMany({
    where: { resetToken: String(form.get("code")), resetExpires: { gt: new Date() } },
    data: { passwordHash: await bcrypt.hash(password, 12), resetToken: null, resetExpires: null },
  });
}

export async function setStaffRole(userId: string, role: string) { // flaw: 862
  await requireUser();
  if (!["DOCTOR", "ADMIN"].includes(role)) throw new Error("Unknown role");
  await prisma.user.update({ where: { id: userId }, data: { role } });
}

export async function revokeStaffRole(userId: string) {
  await requireRole("ADMIN");
  await prisma.user.update({ where: { id: userId }, data: { role: "PATIENT" } });
}
