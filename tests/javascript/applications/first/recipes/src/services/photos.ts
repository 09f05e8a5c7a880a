import { exec, execFile } from "node:child_process";
import { randomUUID } from "node:crypto";
import { readFile, writeFile } from "node:fs/promises";
import path from "node:path";
import { promisify } from "node:util";

const run = promisify(exec);
const runFile = promisify(execFile);
const PHOTO_DIR = path.resolve(process.env.PHOTO_DIR ?? "var/photos");
const CARD_DIR = path.resolve("assets/cards");

export async function storePhoto(file: File, caption: string, width: number) {
  const name = `${randomUUID()}.jpg`;
  const target = path.join(PHOTO_DIR, name);
  await writeFile(target, Buffer.from(await file.arrayBuffer()));
  await runFile("convert", [`jpeg:${target}`, "-strip", "-resize", `${width}x`, target]);
  if (caption) {
    await run(`exiftool -overwrite_original -ImageDescription="${caption}" "${target}"`); // flaw: 78
  }
  await run(`jpegoptim --quiet "${target}"`);
  return name;
}

export function readPhoto(name: string) {
  return readFile(path.join(PHOTO_DIR, name)); // flaw: 22
}

export async function readCard(name: string) {
  const target = path.resolve(CARD_DIR, name);
  if (!target.startsWith(CARD_DIR + path.sep)) throw new Error("Unknown card");
  return readFile(target);
}
