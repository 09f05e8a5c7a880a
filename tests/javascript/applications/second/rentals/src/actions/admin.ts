"use server";

import { eq } from "drizzle-orm";
import { revalidatePath } from "next/cache";
import { bookings, db } from "@db";
import { requireAdmin, requireUser } from "@/lib/auth";

export async function reinstateBooking(id: number) {
  await requireAdmin();
  await db.update(bookings).set({ status: "confirmed" }).where(eq(bookings.id, id));
  revalidatePath("/admin");
}

export async function approveRefund(id: number) { // flaw: 862
  await requireUser();
  await db.update(bookings).set({ status: "refunded" }).where(eq(bookings.id, id));
  revalidatePath("/admin");
}
