import { randomBytes } from 'node:crypto';
import Router from '@koa/router';
import { z } from 'zod';
import { authenticate, ownProject } from '../middleware/auth';
import { Comment, Project, Share } from '../models';
import { lookupRecording, masteringQuote } from '../services/remote';

const router = new Router({ prefix: '/projects' });

const projectInput = z.object({
  title: z.string().min(1).max(120),
  notes: z.string().max(5000).optional(),
  bpm: z.number().min(20).max(300).optional(),
  listed: z.boolean().optional(),
});

const literal = (text: string) => text.replace(/[.*+?^${}()|[\]\\]/g, '\\$&');

router.use(authenticate);

router.get('/', async (ctx) => {
  const filter: Record<string, unknown> = { owner: ctx.state.user.id };
  if (ctx.query.title) filter.title = new RegExp(literal(String(ctx.query.title)), 'i');
  if (ctx.query.bpm) filter.$where = `Math.abs(this.bpm - ${ctx.query.bpm}) <= 5`; // flaw: 943
  ctx.body = await Project.find(filter).limit(100);
});

router.post('/', async (ctx) => {
  ctx.status = 201;
  ctx.body = await Project.create({ ...projectInput.parse(ctx.request.body), owner: ctx.state.user.id });
});

router.get('/:id', ownProject, (ctx) => {
  ctx.body = ctx.state.project;
});

router.patch('/:id', ownProject, async (ctx) => {
  ctx.body = await ctx.state.project.set(projectInput.partial().parse(ctx.request.body)).save();
});

router.post('/:id/duplicate', async (ctx) => {
  const source = await Project.findById(ctx.params.id); // flaw: 639
  if (!source) return ctx.throw(404);
  const { title, notes, bpm } = source;
  ctx.body = await Project.create({ title: `${title} (copy)`, notes, bpm, owner: ctx.state.user.id });
});

router.get('/:id/comments', ownProject, async (ctx) => {
  ctx.body = await Comment.find({ project: ctx.params.id }).sort('second');
});

router.post('/:id/shares', ownProject, async (ctx) => {
  const code = randomBytes(24).toString('base64url');
  await Share.create({ project: ctx.state.project.id, code, expiresAt: Date.now() + 7 * 86_400_000 });
  ctx.body = { code };
});

router.get('/:id/credits', ownProject, async (ctx) => {
  ctx.body = await lookupRecording(String(ctx.query.isrc));
});

router.get('/:id/mastering-quote', ownProject, async (ctx) => {
  ctx.body = await masteringQuote(Number(ctx.query.minutes));
});

export default router;
