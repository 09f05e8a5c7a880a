import Link from "next/link";
import { money, splitOnTerm } from "@/lib/text";
import { searchListings } from "@/services/listings";

export default async function Home({ searchParams }: { searchParams: Promise<Record<string, string | undefined>> }) {
  const { city = "", sort = "price", dir = "asc", amenities = "" } = await searchParams;
  const results = await searchListings({ city, sort, direction: dir, amenities: amenities.split(",").filter(Boolean) });
  return (
    <main>
      <form><input name="city" defaultValue={city} /><input name="amenities" defaultValue={amenities} /><button>Search</button></form>
      {results.map((listing) => (
        <Link key={listing.id} href={`/listings/${listing.id}`}>
          {splitOnTerm(listing.title, city).map((part, i) => (i % 2 ? <mark key={i}>{part}</mark> : part))} {money(listing.nightlyCents)}
        </Link>
      ))}
    </main>
  );
}
