import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { z } from 'zod';
import { db, itemsNamed } from './lib/db.js';
import { barcode, qrCode, readDatasheet } from './lib/documents.js';

const text = (value: unknown) => ({ content: [{ type: 'text' as const, text: JSON.stringify(value) }] });

export function buildTools(userId: number) {
  const server = new McpServer({ name: 'depot', version: '1.0.0' });

  server.tool('find_items', 'Search the stock by name', { term: z.string() }, async ({ term }) => {
    return text(await itemsNamed(term));
  });

  server.tool('my_shipments', 'List your shipments to a city', { city: z.string() }, async ({ city }) => {
    const result = await db.raw(`select * from shipments where owner_id = ${userId} and city = '${city}'`); // flaw: 89
    return text(result.rows);
  });

  server.tool('read_datasheet', 'Read a product datasheet', { name: z.string() }, async ({ name }) => {
    return text(await readDatasheet(name));
  });

  server.tool('make_label', 'Draw a shelf label', { sku: z.string(), qr: z.boolean() }, async ({ sku, qr }) => {
    return text(qr ? await qrCode(sku) : await barcode(sku));
  });

  server.tool('estimate_cost', 'Work out freight', { formula: z.string(), kg: z.number() }, async ({ formula, kg }) => {
    return text(new Function('kg', `return ${formula}`)(kg)); // flaw: 94
  });

  return server;
}
