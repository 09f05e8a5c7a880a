import { NextResponse } from "next/server";
import { storePhoto } from "@/services/photos";

export async function POST(request: Request) {
  const form = await request.formData();
  const file = form.get("photo");
  if (!(file instanceof File) || file.type !== "image/jpeg" || file.size > 5_000_000) {
    return NextResponse.json({ error: "Send a JPEG of at most 5 MB" }, { status: 400 });
  }
  const width = Math.min(Math.max(Number(form.get("width")) || 1200, 100), 2400);
  const name = await storePhoto(file, String(form.get("caption") ?? ""), width);
  return NextResponse.json({ url: `/api/media?photo=${name}` }, { status: 201 });
}
