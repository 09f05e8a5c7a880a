import Router from '@koa/router';
import argon2 from 'argon2';
import ratelimit from 'koa-ratelimit';
import { z } from 'zod';
import { adminOnly, authenticate, issueToken } from '../middleware/auth';
import { Project, User } from '../models';

const router = new Router();
const attempts = ratelimit({ driver: 'memory', db: new Map(), duration: 900_000, max: 10 });

const credentials = z.object({ email: z.string().max(200).email(), password: z.string().min(12).max(200) });
const signup = credentials.extend({ displayName: z.string().min(1).max(60) });

router.post('/signup', attempts, async (ctx) => {
  const { password, ...details } = signup.parse(ctx.request.body);
  const user = await User.create({ ...details, passwordHash: await argon2.hash(password) });
  ctx.body = { token: issueToken(user.id) };
});

router.post('/login', attempts, async (ctx) => {
  const { email, password } = credentials.parse(ctx.request.body);
  const user = await User.findOne({ email }).select('+passwordHash');
  if (!user || !(await argon2.verify(user.passwordHash, password))) return ctx.throw(401);
  ctx.body = { token: issueToken(user.id) };
});

router.patch('/me', authenticate, async (ctx) => {
  ctx.body = await User.findByIdAndUpdate(ctx.state.user.id, { $set: ctx.request.body }, { new: true }); // flaw: 915
});

router.get('/admin/users', authenticate, adminOnly, async (ctx) => {
  ctx.body = await User.find().sort('email').limit(200);
});

router.put('/admin/users/:id/plan', authenticate, adminOnly, async (ctx) => {
  const { plan } = z.object({ plan: z.enum(['free', 'pro']) }).parse(ctx.request.body);
  ctx.body = await User.findByIdAndUpdate(ctx.params.id, { plan }, { new: true });
});

router.delete('/admin/users/:id', async (ctx) => { // flaw: 306
  await Project.deleteMany({ owner: ctx.params.id });
  await User.findByIdAndDelete(ctx.params.id);
  ctx.status = 204;
});

export default router;
