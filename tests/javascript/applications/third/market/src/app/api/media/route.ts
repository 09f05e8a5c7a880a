import { z } from "zod";
import { download, saveManual, savePhoto } from "@/lib/media";
import { requireUser } from "@/lib/session";

export async function POST(request: Request) {
  await requireUser();
  const file = (await request.formData()).get("file");
  if (!(file instanceof File) || file.size > 5_000_000) return Response.json({ error: "Bad file" }, { status: 400 });
  const name = file.type === "application/pdf" ? await saveManual(file) : await savePhoto(await file.arrayBuffer());
  return Response.json({ name });
}

export async function PUT(request: Request) {
  await requireUser();
  const { url } = z.object({ url: z.string().url() }).parse(await request.json());
  return Response.json({ name: await savePhoto(await download(url)) });
}
