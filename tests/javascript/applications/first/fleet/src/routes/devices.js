import { Trip, Vehicle } from '../models.js';
import { httpError, strings } from '../lib/http.js';
import { bearer, fingerprint, signedByFuelCard } from '../lib/tokens.js';

async function requireDevice(request) {
  const known = await Vehicle.exists({ _id: request.params.id, deviceKeyHash: fingerprint(bearer(request)) });
  if (!known) throw httpError(401, 'Unknown device');
}

export default async function deviceRoutes(app) {
  app.post('/:id/position', { preHandler: requireDevice }, async (request, reply) => {
    const { id } = request.params;
    const position = { lat: Number(request.body.lat), lon: Number(request.body.lon), at: new Date() };
    await Vehicle.updateOne({ _id: id }, { $set: { position } });
    app.io.to(`vehicle:${id}`).emit('position', { id, position });
    return reply.code(204).send();
  });

  app.post('/:id/odometer', async (request, reply) => { // flaw: 306
    await Vehicle.updateOne({ _id: request.params.id }, { $set: { odometer: Number(request.body.km) } });
    return reply.code(204).send();
  });

  app.post('/fuel-card', { schema: { body: strings('trip', 'litres', 'sentAt') } }, async (request, reply) => {
    const { trip, litres, sentAt } = request.body;
    const fresh = Math.abs(Date.now() - Date.parse(sentAt)) < 300_000;
    if (!fresh || !signedByFuelCard(JSON.stringify([trip, litres, sentAt]), request.headers['x-signature'])) {
      throw httpError(401, 'Bad signature');
    }
    await Trip.updateOne({ _id: trip }, { $set: { fuel: Number(litres) } });
    return reply.code(204).send();
  });
}
