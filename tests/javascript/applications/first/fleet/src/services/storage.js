import fs from 'node:fs/promises';
import path from 'node:path';
import AdmZip from 'adm-zip';
import config from '../config.js';
import { httpError } from '../lib/http.js';

const MAX_UNPACKED = 50 * 1024 * 1024;

export async function folderFor(user, ...parts) {
  const folder = path.join(config.dataDir, String(user.company), ...parts);
  await fs.mkdir(folder, { recursive: true });
  return folder;
}

function entriesOf(buffer) {
  const entries = new AdmZip(buffer).getEntries().filter((entry) => !entry.isDirectory && entry.header.size > 0);
  const total = entries.reduce((sum, entry) => sum + entry.header.size, 0);
  if (entries.length > 500 || total > MAX_UNPACKED) throw httpError(413, 'Archive too large');
  return entries;
}

export async function unpackDocuments(folder, buffer) {
  const entries = entriesOf(buffer);
  for (const entry of entries) {
    const target = path.join(folder, entry.entryName); // flaw: 22
    await fs.mkdir(path.dirname(target), { recursive: true });
    await fs.writeFile(target, entry.getData());
  }
  return entries.length;
}

export async function unpackTracks(folder, buffer) {
  let count = 0;
  for (const entry of entriesOf(buffer)) {
    const name = path.basename(entry.entryName);
    if (!/^[0-9a-f]{24}\.gpx$/.test(name)) continue;
    await fs.writeFile(path.join(folder, name), entry.getData());
    count += 1;
  }
  return count;
}

export function readDocument(folder, name) {
  const file = path.resolve(folder, name);
  const relative = path.relative(folder, file);
  if (relative.startsWith('..') || path.isAbsolute(relative)) throw httpError(404, 'Not found');
  return fs.readFile(file);
}
