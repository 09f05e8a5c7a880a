import { exec, execFile, spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import path from 'node:path';
import { promisify } from 'node:util';
import type { RenderOptions } from '../types';

const run = promisify(exec);
const runFile = promisify(execFile);

const CODECS = { mp3: 'libmp3lame', flac: 'flac', ogg: 'libvorbis' } as const;

export async function duration(file: string): Promise<number> {
  const args = ['-v', 'error', '-f', 'wav', '-show_entries', 'format=duration', '-of', 'csv=p=0', '-i', file];
  const { stdout } = await runFile('ffprobe', args, { timeout: 10_000 });
  return parseFloat(stdout);
}

export async function render(dir: string, options: RenderOptions): Promise<string> {
  const name = `${randomUUID()}.${options.format}`;
  const command = [
    `ffmpeg -y -f wav -i "${options.source}"`,
    `-c:a ${CODECS[options.format]}`,
    `-metadata title="${options.title}"`, // flaw: 78
    `"${path.join(dir, name)}"`,
  ].join(' ');
  await run(command, { timeout: 120_000 });
  return name;
}

export async function preview(file: string, effect: string): Promise<string> {
  const name = `${randomUUID()}.wav`;
  const output = path.join(path.dirname(file), name);
  const child = spawn('sox', ['-t', 'wav', file, output, effect], { shell: true, timeout: 60_000 }); // flaw: 78
  await once(child, 'close');
  return name;
}

export async function trim(file: string, from: number, length: number): Promise<string> {
  const name = `${randomUUID()}.wav`;
  const output = path.join(path.dirname(file), name);
  await run(`sox -t wav "${file}" "${output}" trim ${from.toFixed(2)} ${length.toFixed(2)}`, { timeout: 60_000 });
  return name;
}
