import { requireUser } from "@/lib/auth";
import { hostListing } from "@/services/listings";
import { savePhoto } from "@/services/storage";

export async function POST(request: Request, { params }: { params: Promise<{ id: string }> }) {
  const { userId } = await requireUser();
  const listing = await hostListing(Number((await params).id), userId);
  if (!listing) return Response.json({ error: "Not found" }, { status: 404 });
  const form = await request.formData();
  const photo = form.get("photo");
  if (!(photo instanceof File) || photo.type !== "image/jpeg" || photo.size > 8_000_000) {
    return Response.json({ error: "Send a JPEG of up to 8 MB" }, { status: 400 });
  }
  const id = await savePhoto(listing.id, photo, String(form.get("size") ?? "480x320"));
  return Response.json({ id }, { status: 201 });
}
