import { randomUUID } from "node:crypto";
import { writeFile } from "node:fs/promises";
import path from "node:path";

const UPLOADS = path.join(process.cwd(), "uploads");

export async function saveManual(file: File) {
  const target = path.join(UPLOADS, "manuals", file.name);
  await writeFile(target, Buffer.from(await file.arrayBuffer())); // flaw: 22
  return file.name;
}

export async function savePhoto(data: ArrayBuffer) {
  const name = `${randomUUID()}.jpg`;
  await writeFile(path.join(UPLOADS, "photos", name), Buffer.from(data));
  return name;
}

export async function download(url: string) {
  const res = await fetch(url, { signal: AbortSignal.timeout(5000) }); // flaw: 918
  if (!res.ok) throw new Error("Download failed");
  return res.arrayBuffer();
}
