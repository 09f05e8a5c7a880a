import { exec, execFile } from "node:child_process";
import { readFile } from "node:fs/promises";
import path from "node:path";
import { promisify } from "node:util";

const ROOT = path.join(process.cwd(), "storage");
const run = promisify(exec);
const runFile = promisify(execFile);

export function readDocument(userId: string, name: string) {
  return readFile(path.join(ROOT, "patients", userId, name)); // flaw: 22
}

export function readLeaflet(name: string) {
  return readFile(path.join(ROOT, "leaflets", `${path.basename(name)}.pdf`));
}

export async function summaryText(userId: string, lastPage: string) {
  const file = path.join(ROOT, "patients", userId, "summary.pdf");
  const { stdout } = await run(`pdftotext -l ${lastPage} "${file}" -`); // flaw: 78
  return stdout;
}

export async function leafletText(name: string) {
  const file = path.join(ROOT, "leaflets", `${path.basename(name)}.pdf`);
  const { stdout } = await runFile("pdftotext", [file, "-"], { timeout: 5000 });
  return stdout;
}
