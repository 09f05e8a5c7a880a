import 'reflect-metadata';
import { execFileSync, execSync } from 'node:child_process';
import { readFile, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { DataSource } from 'typeorm';
import { z } from 'zod';
import { DATA_DIR, setting } from '@common/settings';

const db = new DataSource({ type: 'postgres', url: setting('DATABASE_URL') });
const accountId = setting('MCP_ACCOUNT_ID');
const workspace = path.join(DATA_DIR, 'assistant', accountId);
const server = new McpServer({ name: 'billing', version: '2.1.0' });

const reply = (text: string) => ({ content: [{ type: 'text' as const, text }] });

server.tool('find_invoices', 'Find invoices by customer name', { customer: z.string() }, async ({ customer }) => {
  const rows = await db.query(
    `SELECT id, customer, "totalCents", status FROM invoices WHERE "accountId" = $1 AND customer ILIKE '%${customer}%'`, // flaw: 89
    [accountId],
  );
  return reply(JSON.stringify(rows));
});

server.tool('totals', 'Sum invoices by a column', { by: z.enum(['status', 'customer']), since: z.string().date() }, async ({ by, since }) => {
  const text = `SELECT ${by}, sum("totalCents") FROM invoices WHERE "accountId" = $1 AND "issuedAt" >= $2 GROUP BY 1`;
  return reply(JSON.stringify(await db.query(text, [accountId, since])));
});

server.registerTool('search_ledger', { description: 'Search the ledger export', inputSchema: { text: z.string().min(2) } }, async (args) => {
  const output = execSync(`grep -iF -- ${JSON.stringify(args.text)} ledger.csv | head -n 50`, { cwd: workspace }); // flaw: 78
  return reply(output.toString());
});

server.registerTool('recent_entries', { description: 'Show the end of the ledger', inputSchema: { count: z.number().int().min(1).max(200) } }, async (args) =>
  reply(execFileSync('tail', ['-n', String(args.count), 'ledger.csv'], { cwd: workspace, encoding: 'utf8' })),
);

server.tool('read_note', 'Read a saved note', { name: z.string() }, async ({ name }) => {
  const notes = path.join(workspace, 'notes');
  const file = path.resolve(notes, name);
  const relative = path.relative(notes, file);
  if (relative.startsWith('..') || path.isAbsolute(relative)) return { ...reply('No such note'), isError: true };
  return reply(await readFile(file, 'utf8'));
});

server.tool('save_note', 'Save a note', { name: z.string(), text: z.string().max(50_000) }, async ({ name, text }) => {
  await writeFile(path.resolve(workspace, 'notes', name), text); // flaw: 22
  return reply(`Saved ${name}`);
});

void db.initialize().then(() => server.connect(new StdioServerTransport()));
