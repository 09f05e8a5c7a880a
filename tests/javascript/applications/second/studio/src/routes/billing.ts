import { createHmac, timingSafeEqual } from 'node:crypto';
import Router from '@koa/router';
import { z } from 'zod';
import { config } from '../config';
import { User } from '../models';

const router = new Router({ prefix: '/billing' });
const event = z.object({ customer: z.string(), active: z.boolean(), sentAt: z.number() });

function signedByProvider(payload: string, signature: string): boolean {
  const expected = createHmac('sha256', config.billingSecret).update(payload).digest();
  const given = Buffer.from(signature, 'hex');
  return given.length === expected.length && timingSafeEqual(given, expected);
}

router.post('/events', async (ctx) => {
  if (!signedByProvider(ctx.request.rawBody ?? '', ctx.get('x-signature'))) ctx.throw(401);
  const { customer, active, sentAt } = event.parse(ctx.request.body);
  if (Math.abs(Date.now() - sentAt) > 300_000) ctx.throw(400);
  await User.updateOne({ _id: customer }, { plan: active ? 'pro' : 'free' });
  ctx.status = 204;
});

export default router;
