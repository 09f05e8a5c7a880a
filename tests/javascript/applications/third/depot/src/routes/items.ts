import type { FastifyInstance } from 'fastify';
import { z } from 'zod';
import { authenticate, managerOnly } from '../lib/auth.js';
import { db, itemsInAisle } from '../lib/db.js';
import { saveDatasheet } from '../lib/documents.js';

const Id = z.object({ id: z.coerce.number().int() });

export default async function items(app: FastifyInstance) {
  app.get<{ Querystring: { aisle: string; order?: string } }>('/', { preHandler: authenticate }, async (request) => {
    return itemsInAisle(String(request.query.aisle), request.query.order ?? 'name');
  });

  app.put('/:id/price', { preHandler: [authenticate, managerOnly] }, async (request) => {
    const { price } = z.object({ price: z.number().positive() }).parse(request.body);
    await db('items').where(Id.parse(request.params)).update({ price });
    return { ok: true };
  });

  app.delete('/:id', async (request) => { // flaw: 306
    await db('items').where(Id.parse(request.params)).delete();
    return { ok: true };
  });

  app.post('/datasheets', { preHandler: [authenticate, managerOnly] }, async (request) => {
    const { name, content } = z.object({ name: z.string(), content: z.string() }).parse(request.body);
    await saveDatasheet(name, content);
    return { ok: true };
  });
}
