import type { FastifyReply, FastifyRequest } from 'fastify';
import jwt from 'jsonwebtoken';
import { db } from './db.js';

declare module 'fastify' {
  interface FastifyRequest {
    user: { id: number; role: string };
  }
}

const secret = process.env.JWT_SECRET;
if (!secret) throw new Error('JWT_SECRET is required');

export const issueToken = (id: number) => jwt.sign({ id }, secret, { algorithm: 'HS256', expiresIn: '1h' });

export async function authenticate(request: FastifyRequest, reply: FastifyReply) {
  try {
    const token = request.headers.authorization?.slice(7) ?? '';
    const { id } = jwt.verify(token, secret!, { algorithms: ['HS256'] }) as { id: number };
    request.user = await db('users').where({ id }).first('id', 'role');
  } catch {
    return reply.code(401).send();
  }
  if (!request.user) return reply.code(401).send();
}

export async function managerOnly(request: FastifyRequest, reply: FastifyReply) {
  if (request.user.role !== 'manager') return reply.code(403).send();
}

export function renewToken(token: string) {
  const claims = jwt.decode(token) as { id: number }; // flaw: 347
  return issueToken(claims.id);
}
