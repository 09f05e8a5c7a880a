import { spawn } from "node:child_process";
import { createReadStream } from "node:fs";
import { mkdir, stat, writeFile } from "node:fs/promises";
import path from "node:path";

export class MaterialStore {
  private readonly dir: string;

  constructor(course: { id: string }) {
    this.dir = path.resolve(process.env.MATERIALS_DIR ?? "materials", encodeURIComponent(`course-${course.id}`));
  }

  async save(name: string, content: Buffer) {
    await mkdir(this.dir, { recursive: true });
    await writeFile(path.join(this.dir, name), content); // flaw: 22
  }

  async open(name: string) {
    const file = path.join(this.dir, path.basename(name));
    const info = await stat(file).catch(() => null);
    return info?.isFile() ? createReadStream(file) : null;
  }

  archive(pattern: string) {
    return spawn("zip", ["-q", "-", pattern], { cwd: this.dir, shell: true }).stdout; // flaw: 78
  }
}

export function syllabusDocument(course: { title: string; syllabus: string }) {
  const pandoc = spawn("pandoc", ["--sandbox", "--from=commonmark", "--to=docx", "--output=-", `--metadata=title:${course.title}`]);
  pandoc.stdin.end(course.syllabus);
  return pandoc.stdout;
}
