import crypto from 'node:crypto';
import jwt from 'jsonwebtoken';
import config from '../config.js';

export const randomKey = () => crypto.randomBytes(32).toString('base64url');
export const fingerprint = (key) => crypto.createHash('sha256').update(key).digest('hex');

export function issueToken(user) {
  return jwt.sign({}, config.jwtSecret, { subject: user.id, algorithm: 'HS256', expiresIn: '30m' });
}

export function readToken(token) {
  return jwt.verify(token, config.jwtSecret, { algorithms: ['HS256'] });
}

export function bearer(request) {
  const header = request.headers.authorization ?? '';
  return header.startsWith('Bearer ') ? header.slice(7) : '';
}

export function signedByFuelCard(payload, signature) {
  const expected = crypto.createHmac('sha256', config.fuelCardKey).update(payload).digest();
  const given = Buffer.from(String(signature), 'hex');
  return given.length === expected.length && crypto.timingSafeEqual(given, expected);
}
