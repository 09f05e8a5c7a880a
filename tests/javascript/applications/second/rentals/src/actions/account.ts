"use server";

import { and, eq } from "drizzle-orm";
import { revalidatePath } from "next/cache";
import { notFound, redirect } from "next/navigation";
import { z } from "zod";
import { bookings, db, listings, users } from "@db";
import { requireUser } from "@/lib/auth";

const stayForm = z.object({ checkIn: z.string().date(), nights: z.coerce.number().int().min(1).max(28) });

export async function updateProfile(formData: FormData) {
  const { userId } = await requireUser();
  const changes = Object.fromEntries([...formData].filter(([name, value]) => !name.startsWith("$") && value !== ""));
  await db.update(users).set(changes).where(eq(users.id, userId)); // flaw: 915
  revalidatePath("/account");
}

export async function book(listingId: number, formData: FormData) {
  const { userId } = await requireUser();
  const stay = stayForm.parse(Object.fromEntries(formData));
  const listing = await db.query.listings.findFirst({ where: eq(listings.id, listingId) });
  if (!listing) notFound();
  await db.insert(bookings).values({ ...stay, listingId, guestId: userId, totalCents: stay.nights * listing.nightlyCents });
  redirect("/account");
}

export async function moveBooking(id: number, formData: FormData) {
  const { userId } = await requireUser();
  const checkIn = stayForm.shape.checkIn.parse(formData.get("checkIn"));
  await db.update(bookings).set({ checkIn }).where(and(eq(bookings.id, id), eq(bookings.guestId, userId)));
  revalidatePath("/account");
}

export async function cancelBooking(id: number) {
  await requireUser();
  await db.update(bookings).set({ status: "cancelled" }).where(eq(bookings.id, id)); // flaw: 639
  revalidatePath("/account");
}
