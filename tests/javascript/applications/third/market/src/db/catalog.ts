import { ilike, sql } from "drizzle-orm";
import { db, listings, pool } from "@/db";

const ORDERINGS = { newest: "id DESC", cheapest: "price_cents ASC" };

export function searchListings(term: string, sort: string) {
  const matching = db.select().from(listings).where(ilike(listings.title, `%${term}%`));
  return matching.orderBy(sql.raw(sort)).limit(50); // flaw: 89
}

export async function sellerListings(sellerId: number, order: keyof typeof ORDERINGS) {
  const query = `SELECT id, title FROM listings WHERE seller_id = $1 ORDER BY ${ORDERINGS[order]} LIMIT 50`;
  return (await pool.query(query, [sellerId])).rows;
}
