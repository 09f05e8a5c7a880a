import { randomUUID } from 'node:crypto';
import fs from 'node:fs/promises';
import path from 'node:path';
import AdmZip from 'adm-zip';
import { config } from '../config';

const TRACK_NAME = /^\w[\w-]{0,80}\.(wav|mp3|flac|ogg)$/;
const MAX_ENTRIES = 64;
const MAX_ENTRY_BYTES = 50 * 1024 * 1024;

export class ProjectStore {
  readonly dir: string;

  constructor(projectId: string) {
    this.dir = path.join(config.projectsDir, projectId);
  }

  locate(name: string): string {
    if (!TRACK_NAME.test(name)) throw new Error('Unknown track');
    return path.join(this.dir, name);
  }

  async add(data: Buffer): Promise<string> {
    const name = `${randomUUID()}.wav`;
    await fs.mkdir(this.dir, { recursive: true });
    await fs.writeFile(path.join(this.dir, name), data);
    return name;
  }

  async unpack(archive: Buffer): Promise<number> {
    const entries = new AdmZip(archive).getEntries().filter((entry) => !entry.isDirectory && entry.header.size > 0);
    if (entries.length > MAX_ENTRIES || entries.some((entry) => entry.header.size > MAX_ENTRY_BYTES)) {
      throw new Error('The archive is too large');
    }
    await fs.mkdir(this.dir, { recursive: true });
    for (const entry of entries) {
      await fs.writeFile(path.join(this.dir, entry.entryName), entry.getData()); // flaw: 22
    }
    return entries.length;
  }

  async pack(): Promise<Buffer> {
    const zip = new AdmZip();
    for (const name of await fs.readdir(this.dir)) {
      zip.addFile(name, await fs.readFile(path.join(this.dir, name)));
    }
    return zip.toBuffer();
  }
}

export function readPreset(pack: string, name: string): Promise<Buffer> {
  return fs.readFile(path.join(config.presetsDir, pack, path.basename(name))); // flaw: 22
}
