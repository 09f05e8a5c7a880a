import { eq } from "drizzle-orm";
import { notFound } from "next/navigation";
import { db, listings } from "@db";
import { book } from "@/actions/account";
import { richText, withLineBreaks } from "@/lib/text";
import { forecast } from "@/services/remote";

export default async function ListingPage({ params }: { params: Promise<{ id: string }> }) {
  const listing = await db.query.listings.findFirst({ where: eq(listings.id, Number((await params).id)) });
  if (!listing) notFound();
  return (
    <main>
      <h1>{listing.title}</h1>
      <p>Today in {listing.city}: {await forecast(listing.city)}</p>
      <section dangerouslySetInnerHTML={{ __html: richText(listing.description) }} />
      <section dangerouslySetInnerHTML={{ __html: withLineBreaks(listing.houseRules) }} /> {/* flaw: 79 */}
      <form action={book.bind(null, listing.id)}>
        <input type="date" name="checkIn" /><input type="number" name="nights" /><button>Book</button>
      </form>
    </main>
  );
}
