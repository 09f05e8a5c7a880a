import { Trip, Vehicle } from '../models.js';
import { allow } from '../plugins/auth.js';
import { found, strings } from '../lib/http.js';
import { geocode } from '../services/integrations.js';
import { costs, logbook, total } from '../services/reports.js';
import { folderFor, unpackTracks } from '../services/storage.js';
import { convertTrack } from '../services/tools.js';

const office = allow('dispatcher', 'manager');

const scope = (user) => (user.role === 'driver' ? { driver: user.id } : { company: user.company });
const latest = (user, filter = {}) => Trip.find({ ...filter, ...scope(user) }).sort('-createdAt').limit(200);

export default async function tripRoutes(app) {
  app.get('/', async ({ query, user }) => {
    if (!query.destination) return latest(user);
    const literal = String(query.destination).slice(0, 100).replace(/[.*+?^${}()|[\]\\]/g, '\\$&');
    return latest(user, { destination: new RegExp(`^${literal}`, 'i') });
  });

  app.post('/', { schema: { body: strings('vehicle', 'destination', 'distance') } }, async ({ body, user }) => {
    const vehicle = found(await Vehicle.findOne({ _id: body.vehicle, company: user.company }));
    return Trip.create({
      company: user.company,
      driver: user.id,
      vehicle: vehicle.id,
      destination: body.destination,
      distance: Number(body.distance),
    });
  });

  app.get('/places', { schema: { querystring: strings('q') } }, async ({ query }) => ({ places: await geocode(query.q) }));

  app.get('/total/:metric', async ({ params, user }) => ({ total: total(await latest(user), params.metric) }));

  app.post('/costs', { preHandler: office, schema: { body: strings('formula') } }, async ({ body, user }) => {
    return costs(await latest(user), body.formula);
  });

  app.get('/logbook', async (request, reply) => {
    const html = logbook(await latest(request.user), request.query.heading ?? 'Logbook');
    return reply.type('text/html').send(html);
  });

  app.post('/tracks', { preHandler: office }, async (request) => {
    const upload = await request.file();
    return { stored: await unpackTracks(await folderFor(request.user, 'tracks'), await upload.toBuffer()) };
  });

  app.get('/:id/track', async (request, reply) => {
    const trip = found(await Trip.findOne({ _id: request.params.id, ...scope(request.user) }));
    const { format = 'kml' } = request.query;
    const track = await convertTrack(await folderFor(request.user, 'tracks'), trip.id, format);
    return reply.type('application/octet-stream').send(track);
  });

  app.delete('/:id', { preHandler: office }, async (request, reply) => {
    found(await Trip.findByIdAndDelete(request.params.id)); // flaw: 639
    return reply.code(204).send();
  });
}
