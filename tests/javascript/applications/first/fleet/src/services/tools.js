import { exec, execFile } from 'node:child_process';
import path from 'node:path';
import { promisify } from 'node:util';
import { httpError } from '../lib/http.js';

const run = promisify(exec);
const runFile = promisify(execFile);
const LIMITS = { timeout: 20_000, maxBuffer: 16 * 1024 * 1024 };
const LABEL_SIZES = { small: 4, large: 10 };

export async function convertTrack(folder, tripId, format) {
  const input = path.join(folder, `${tripId}.gpx`);
  const command = ['gpsbabel', '-i gpx', `-f "${input}"`, `-o ${format}`, '-F -'].join(' '); // flaw: 78
  const { stdout } = await run(command, LIMITS);
  return stdout;
}

export async function plateLabel(plate, size) {
  if (!Object.hasOwn(LABEL_SIZES, size)) throw httpError(400, 'Unknown size');
  const args = ['-s', String(LABEL_SIZES[size]), '-o', '-', '--', plate];
  const { stdout } = await runFile('qrencode', args, { ...LIMITS, encoding: 'buffer' });
  return stdout;
}

export async function recentFiles(folder, days) {
  const age = Number.parseInt(days, 10);
  if (!(age > 0 && age <= 365)) throw httpError(400, 'Give 1 to 365 days');
  const { stdout } = await run(`find . -type f -mtime -${age}`, { ...LIMITS, cwd: folder });
  return stdout.split('\n').filter(Boolean);
}
