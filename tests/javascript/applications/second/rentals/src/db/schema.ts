import { date, integer, pgTable, serial, text, timestamp } from "drizzle-orm/pg-core";

export const users = pgTable("users", {
  id: serial("id").primaryKey(),
  email: text("email").notNull().unique(),
  name: text("name").notNull(),
  phone: text("phone"),
  passwordHash: text("password_hash").notNull(),
  role: text("role", { enum: ["member", "admin"] }).notNull().default("member"),
  resetHash: text("reset_hash"),
  resetExpires: timestamp("reset_expires"),
});

export const listings = pgTable("listings", {
  id: serial("id").primaryKey(),
  hostId: integer("host_id").notNull().references(() => users.id),
  title: text("title").notNull(),
  city: text("city").notNull(),
  description: text("description").notNull(),
  houseRules: text("house_rules").notNull().default(""),
  nightlyCents: integer("nightly_cents").notNull(),
  calendarUrl: text("calendar_url"),
});

export const bookings = pgTable("bookings", {
  id: serial("id").primaryKey(),
  listingId: integer("listing_id").notNull().references(() => listings.id),
  guestId: integer("guest_id").notNull().references(() => users.id),
  checkIn: date("check_in").notNull(),
  nights: integer("nights").notNull(),
  totalCents: integer("total_cents").notNull(),
  status: text("status", { enum: ["confirmed", "cancelled", "refunded"] }).notNull().default("confirmed"),
});
