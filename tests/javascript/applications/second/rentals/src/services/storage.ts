import { exec, execFile } from "node:child_process";
import { randomUUID } from "node:crypto";
import fs from "node:fs/promises";
import path from "node:path";
import { promisify } from "node:util";

const run = promisify(exec);
const runFile = promisify(execFile);
const ROOT = path.resolve(process.env.STORAGE_DIR ?? "storage");

export async function savePhoto(listingId: number, file: File, thumbnailSize: string) {
  const dir = path.join(ROOT, "photos", String(listingId));
  const id = randomUUID();
  const full = path.join(dir, `${id}.jpg`);
  const thumb = path.join(dir, `${id}-thumb.jpg`);
  await fs.mkdir(dir, { recursive: true });
  await fs.writeFile(full, Buffer.from(await file.arrayBuffer()));
  await runFile("mogrify", ["-strip", `jpeg:${full}`]);
  await run(`convert "jpeg:${full}" -thumbnail ${thumbnailSize} "${thumb}"`); // flaw: 78
  return id;
}

export function readStatement(hostId: number, name: string) {
  const cleaned = name.replaceAll("../", "");
  return fs.readFile(path.join(ROOT, "statements", String(hostId), cleaned)); // flaw: 22
}

export async function readGuide(segments: string[]) {
  const base = path.join(ROOT, "guides");
  const target = path.resolve(base, ...segments);
  if (!target.startsWith(base + path.sep)) return null;
  return fs.readFile(target).catch(() => null);
}
