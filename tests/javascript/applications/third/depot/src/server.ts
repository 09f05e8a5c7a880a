import Fastify from 'fastify';
import rateLimit from '@fastify/rate-limit';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
import { ZodError } from 'zod';
import { authenticate } from './lib/auth.js';
import { buildTools } from './tools.js';
import items from './routes/items.js';
import shipments from './routes/shipments.js';
import users from './routes/users.js';

const app = Fastify({ logger: true });
await app.register(rateLimit, { max: 60, timeWindow: '1 minute' });

app.setErrorHandler((error, request, reply) => {
  if (error instanceof ZodError) return reply.code(400).send({ error: 'Invalid request' });
  request.log.error(error);
  return reply.code(500).send({ error: 'Internal error' });
});

await app.register(users, { prefix: '/users' });
await app.register(items, { prefix: '/items' });
await app.register(shipments, { prefix: '/shipments' });

app.post('/mcp', { preHandler: authenticate }, async (request, reply) => {
  const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: undefined });
  await buildTools(request.user.id).connect(transport);
  reply.hijack();
  await transport.handleRequest(request.raw, reply.raw, request.body);
});

await app.listen({ port: Number(process.env.PORT ?? 3000) });
