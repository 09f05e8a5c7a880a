import { and, eq, ilike, sql } from "drizzle-orm";
import { bookings, db, listings } from "@db";
import { mentionsAll } from "@/lib/text";

type Search = { city: string; sort: string; direction: string; amenities: string[] };

const SORT_COLUMNS = new Map([["price", "nightly_cents"], ["title", "title"]]);

export async function searchListings({ city, sort, direction, amenities }: Search) {
  const column = SORT_COLUMNS.get(sort) ?? "id";
  const rows = await db
    .select({ id: listings.id, title: listings.title, description: listings.description, nightlyCents: listings.nightlyCents })
    .from(listings)
    .where(ilike(listings.city, `%${city}%`))
    .orderBy(sql.raw(`${column} ${direction}`)) // flaw: 89
    .limit(100);
  return rows.filter((row) => mentionsAll(row.description, amenities));
}

export function hostListing(id: number, hostId: number) {
  return db.query.listings.findFirst({ where: and(eq(listings.id, id), eq(listings.hostId, hostId)) });
}

export function hostBookings(hostId: number) {
  return db
    .select({ id: bookings.id, title: listings.title, checkIn: bookings.checkIn, nights: bookings.nights })
    .from(bookings)
    .innerJoin(listings, eq(listings.id, bookings.listingId))
    .where(and(eq(listings.hostId, hostId), eq(bookings.status, "confirmed")));
}

export async function earnings(hostId: number, period: "week" | "month", since: string) {
  const bucket = sql.raw(`date_trunc('${period}', b.check_in)`);
  const result = await db.execute(sql`
    select ${bucket} as period, sum(b.total_cents) as cents
    from bookings b join listings l on l.id = b.listing_id
    where l.host_id = ${hostId} and b.check_in >= ${since} group by 1 order by 1`);
  return result.rows;
}

export async function averagePrice(listing: { id: number; city: string }) {
  const conditions = ["nightly_cents > 0", `id <> ${Number(listing.id)}`];
  conditions.push(`city = '${listing.city}'`); // flaw: 89
  const result = await db.execute(sql.raw("select avg(nightly_cents) as cents from listings where " + conditions.join(" and ")));
  return Number(result.rows[0]?.cents ?? 0);
}
