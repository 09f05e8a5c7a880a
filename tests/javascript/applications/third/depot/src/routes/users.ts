import argon2 from 'argon2';
import type { FastifyInstance } from 'fastify';
import { z } from 'zod';
import { authenticate, issueToken, managerOnly, renewToken } from '../lib/auth.js';
import { db } from '../lib/db.js';

const Credentials = z.object({ email: z.string().email(), password: z.string().min(12).max(200) });
const Address = z.object({ street: z.string(), city: z.string() }).strict();

export default async function users(app: FastifyInstance) {
  app.post('/', { preHandler: [authenticate, managerOnly] }, async (request, reply) => {
    const { email, password } = Credentials.parse(request.body);
    await db('users').insert({ email, password_hash: await argon2.hash(password), role: 'clerk' });
    return reply.code(201).send();
  });

  app.post('/login', async (request, reply) => {
    const { email, password } = Credentials.parse(request.body);
    const user = await db('users').where({ email }).first();
    if (!user || !(await argon2.verify(user.password_hash, password))) {
      request.log.warn({ email, password }, 'login failed'); // flaw: 532
      return reply.code(401).send();
    }
    request.log.info({ userId: user.id }, 'login succeeded');
    return { token: issueToken(user.id) };
  });

  app.post<{ Body: { token: string } }>('/renew', async (request) => {
    return { token: renewToken(request.body.token) };
  });

  app.patch<{ Body: Record<string, unknown> }>('/me', { preHandler: authenticate }, async (request) => {
    await db('users').where({ id: request.user.id }).update(request.body); // flaw: 915
    return { ok: true };
  });

  app.put('/me/address', { preHandler: authenticate }, async (request) => {
    await db('users').where({ id: request.user.id }).update(Address.parse(request.body));
    return { ok: true };
  });
}
