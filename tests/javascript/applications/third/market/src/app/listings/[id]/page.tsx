import { eq } from "drizzle-orm";
import { notFound } from "next/navigation";
import sanitizeHtml from "sanitize-html";
import { Description } from "@/components/Description";
import { SellerCard } from "@/components/SellerCard";
import { db, listings, users } from "@/db";

export default async function ListingPage({ params }: { params: Promise<{ id: string }> }) {
  const [listing] = await db.select().from(listings).where(eq(listings.id, Number((await params).id)));
  if (!listing) notFound();
  const [seller] = await db.select().from(users).where(eq(users.id, listing.sellerId));
  return (
    <main>
      <h1>{listing.title}</h1>
      <Description html={listing.description} />
      <aside dangerouslySetInnerHTML={{ __html: sanitizeHtml(listing.terms) }} />
      <SellerCard seller={seller} /> {/* flaw: 200 */}
    </main>
  );
}
