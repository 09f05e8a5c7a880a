import { createCipheriv, createHmac, timingSafeEqual } from 'node:crypto';
import { setting } from '@common/settings';

export function seal(plain: string): string {
  const cipher = createCipheriv('aes-256-ecb', Buffer.from(setting('FIELD_KEY'), 'hex'), null); // flaw: 327
  return Buffer.concat([cipher.update(plain, 'utf8'), cipher.final()]).toString('base64');
}

export function signatureMatches(body: Buffer, signature: string): boolean {
  const expected = createHmac('sha256', setting('GATEWAY_SECRET')).update(body).digest();
  const presented = Buffer.from(signature, 'hex');
  return presented.length === expected.length && timingSafeEqual(presented, expected);
}
