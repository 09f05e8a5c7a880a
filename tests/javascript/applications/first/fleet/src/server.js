import Fastify from 'fastify';
import helmet from '@fastify/helmet';
import multipart from '@fastify/multipart';
import rateLimit from '@fastify/rate-limit';
import mongoose from 'mongoose';
import config from './config.js';
import { authenticate } from './plugins/auth.js';
import { attachRealtime } from './plugins/realtime.js';
import sessionRoutes from './routes/sessions.js';
import deviceRoutes from './routes/devices.js';
import vehicleRoutes from './routes/vehicles.js';
import tripRoutes from './routes/trips.js';
import companyRoutes from './routes/company.js';

const app = Fastify({ logger: true });

app.decorateRequest('user', null);
app.decorate('io', attachRealtime(app.server, app.log));
app.setErrorHandler((error, request, reply) => {
  const status = error.statusCode ?? 500;
  if (status >= 500) request.log.error({ name: error.name }, 'request failed');
  reply.code(status).send({ error: status < 500 ? error.message : 'Internal error' });
});

await app.register(helmet);
await app.register(rateLimit, { max: 300, timeWindow: '1 minute' });
await app.register(multipart, { limits: { fileSize: 10 * 1024 * 1024, files: 1 } });
await app.register(sessionRoutes, { prefix: '/auth' });
await app.register(deviceRoutes, { prefix: '/ingest' });
await app.register(async (api) => {
  api.addHook('onRequest', authenticate);
  await api.register(vehicleRoutes, { prefix: '/vehicles' });
  await api.register(tripRoutes, { prefix: '/trips' });
  await api.register(companyRoutes, { prefix: '/company' });
}, { prefix: '/api' });

await mongoose.connect(config.mongoUrl);
await app.listen({ port: config.port });
