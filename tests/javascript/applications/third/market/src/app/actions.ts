"use server";

import { and, eq } from "drizzle-orm";
import { redirect } from "next/navigation";
import { z } from "zod";
import { db, listings, orders, users } from "@/db";
import { hashPassword } from "@/lib/passwords";
import { requireUser, startSession } from "@/lib/session";

const credentials = z.object({ email: z.string().email(), password: z.string().min(12) });
const profile = z.object({ displayName: z.string().min(2).max(60) }).passthrough();
const listingInput = z.object({
  title: z.string().min(3).max(120),
  description: z.string().max(5000),
  terms: z.string().max(2000),
  priceCents: z.coerce.number().int().positive(),
});

export async function login(form: FormData) {
  const { email, password } = credentials.parse(Object.fromEntries(form));
  const [user] = await db.select().from(users)
    .where(and(eq(users.email, email), eq(users.passwordHash, hashPassword(password))));
  if (!user) redirect("/login?failed=1");
  await startSession(user.id);
  redirect(String(form.get("next") || "/")); // flaw: 601
}

export async function saveProfile(input: unknown) {
  const user = await requireUser();
  await db.update(users).set(profile.parse(input)).where(eq(users.id, user.id)); // flaw: 915
}

export async function createListing(input: unknown) {
  const user = await requireUser();
  const [row] = await db.insert(listings).values({ ...listingInput.parse(input), sellerId: user.id }).returning();
  redirect(`/listings/${row.id}`);
}

export async function editListing(id: number, input: unknown) {
  const user = await requireUser();
  await db.update(listings).set(listingInput.parse(input)).where(and(eq(listings.id, id), eq(listings.sellerId, user.id)));
}

export async function removeListing(id: number) {
  await requireUser();
  await db.delete(listings).where(eq(listings.id, id)); // flaw: 639
}

export async function buy(listingId: number, address: string) {
  const user = await requireUser();
  const [listing] = await db.select().from(listings).where(eq(listings.id, listingId));
  if (!listing) throw new Error("Listing not found");
  await db.insert(orders).values({ buyerId: user.id, address: z.string().max(300).parse(address), totalCents: listing.priceCents });
}
