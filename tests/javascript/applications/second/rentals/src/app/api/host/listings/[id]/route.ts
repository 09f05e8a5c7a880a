import { eq } from "drizzle-orm";
import { z } from "zod";
import { db, listings } from "@db";
import { requireUser } from "@/lib/auth";
import { averagePrice, hostListing } from "@/services/listings";
import { loadCalendar } from "@/services/remote";

type Context = { params: Promise<{ id: string }> };

const listingBody = z.object({
  title: z.string().min(3).max(120),
  city: z.string().min(2).max(120),
  description: z.string().max(5000),
  houseRules: z.string().max(2000),
  nightlyCents: z.number().int().positive(),
  calendarUrl: z.string().url().nullable(),
});

export async function GET(_request: Request, { params }: Context) {
  const { userId } = await requireUser();
  const listing = await hostListing(Number((await params).id), userId);
  if (!listing) return Response.json({ error: "Not found" }, { status: 404 });
  const blockedDays = listing.calendarUrl ? await loadCalendar(listing.calendarUrl) : [];
  return Response.json({ listing, blockedDays, cityAverage: await averagePrice(listing) });
}

export async function PUT(request: Request, { params }: Context) {
  const { userId } = await requireUser();
  const id = Number((await params).id);
  if (!(await hostListing(id, userId))) return Response.json({ error: "Not found" }, { status: 404 });
  const parsed = listingBody.safeParse(await request.json());
  if (!parsed.success) return Response.json(parsed.error.flatten(), { status: 400 });
  const [updated] = await db.update(listings).set(parsed.data).where(eq(listings.id, id)).returning();
  return Response.json(updated);
}
