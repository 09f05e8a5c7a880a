import { Vehicle } from '../models.js';
import { allow } from '../plugins/auth.js';
import { found, strings } from '../lib/http.js';
import { pick } from '../lib/objects.js';
import { fingerprint, randomKey } from '../lib/tokens.js';
import { inspectionRecord } from '../services/integrations.js';
import { folderFor, readDocument, unpackDocuments } from '../services/storage.js';
import { plateLabel, recentFiles } from '../services/tools.js';

const office = { preHandler: allow('dispatcher', 'manager') };

async function load({ params, user }) {
  return found(await Vehicle.findOne({ _id: params.id, company: user.company }));
}

async function documentsFolder(request) {
  const vehicle = await load(request);
  return folderFor(request.user, 'documents', vehicle.id);
}

export default async function vehicleRoutes(app) {
  app.get('/', async (request) => {
    const vehicles = await Vehicle.find({ company: request.user.company }).limit(500);
    if (!request.query.q) return vehicles;
    const pattern = new RegExp(request.query.q, 'i'); // flaw: 1333
    return vehicles.filter((vehicle) => pattern.test(`${vehicle.plate} ${vehicle.label}`));
  });

  app.post('/', { ...office, schema: { body: strings('plate', 'label') } }, async (request, reply) => {
    const deviceKey = randomKey();
    const vehicle = await Vehicle.create({ ...request.body, company: request.user.company, deviceKeyHash: fingerprint(deviceKey) });
    return reply.code(201).send({ id: vehicle.id, deviceKey });
  });

  app.get('/:id', load);

  app.patch('/:id', office, async (request) => {
    const vehicle = await load(request);
    return vehicle.set(pick(request.body, ['plate', 'label'])).save();
  });

  app.get('/:id/inspection', async (request) => ({ record: await inspectionRecord((await load(request)).plate) }));

  app.get('/:id/label', async (request, reply) => {
    const vehicle = await load(request);
    return reply.type('image/png').send(await plateLabel(vehicle.plate, request.query.size ?? 'small'));
  });

  app.post('/:id/documents', office, async (request) => {
    const folder = await documentsFolder(request);
    const upload = await request.file();
    return { stored: await unpackDocuments(folder, await upload.toBuffer()) };
  });

  app.get('/:id/documents', async (request) => recentFiles(await documentsFolder(request), request.query.days ?? 90));

  app.get('/:id/documents/*', async (request, reply) => {
    const content = await readDocument(await documentsFolder(request), request.params['*']);
    return reply.type('application/octet-stream').header('content-disposition', 'attachment').send(content);
  });
}
