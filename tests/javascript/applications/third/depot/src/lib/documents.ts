import { exec, execFile } from 'node:child_process';
import { readFile, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { promisify } from 'node:util';

const run = promisify(exec);
const runFile = promisify(execFile);
const ROOT = path.resolve('documents');

export async function saveDatasheet(name: string, content: string) {
  await writeFile(path.join(ROOT, 'datasheets', name), content); // flaw: 22
}

export async function readDatasheet(name: string) {
  const folder = path.join(ROOT, 'datasheets');
  const file = path.resolve(folder, name);
  if (!file.startsWith(folder + path.sep)) throw new Error('Unknown datasheet');
  return readFile(file, 'utf8');
}

export async function barcode(text: string) {
  const { stdout } = await run(`zint --direct --filetype=svg --data="${text}"`); // flaw: 78
  return stdout;
}

export async function qrCode(text: string) {
  const { stdout } = await runFile('qrencode', ['-t', 'UTF8', '-o', '-', '--', text]);
  return stdout;
}
