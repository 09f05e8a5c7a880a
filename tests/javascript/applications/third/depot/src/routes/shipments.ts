import type { FastifyInstance } from 'fastify';
import { z } from 'zod';
import { authenticate } from '../lib/auth.js';
import { notify, track } from '../lib/carrier.js';
import { db, findShipment } from '../lib/db.js';

const Id = z.object({ id: z.coerce.number().int() });

export default async function shipments(app: FastifyInstance) {
  app.addHook('preHandler', authenticate);

  app.get('/', async (request) => db('shipments').where({ owner_id: request.user.id }));

  app.get('/:id/tracking', async (request, reply) => {
    const shipment = await findShipment(Id.parse(request.params).id);
    if (shipment?.owner_id !== request.user.id) return reply.code(404).send();
    return track(shipment.tracking_code);
  });

  app.post('/:id/cancel', async (request) => {
    const { id } = Id.parse(request.params);
    await db('shipments').where({ id }).update({ status: 'cancelled' }); // flaw: 639
    return { ok: true };
  });

  app.post('/webhook-test', async (request) => {
    const { url } = z.object({ url: z.string().url() }).parse(request.body);
    return notify(url, { event: 'shipment.test' });
  });
}
