import Router from '@koa/router';
import escapeHtml from 'escape-html';
import { Project, Share } from '../models';

const router = new Router();

const page = (title: string, content: string) =>
  `<!doctype html><html><head><title>${escapeHtml(title)}</title></head><body>${content}</body></html>`;

router.post('/shares/open', async (ctx) => {
  const { code } = ctx.request.body as { code: string };
  if (!code) ctx.throw(400);
  const share = await Share.findOne({ code, expiresAt: { $gt: new Date() } }).populate('project'); // flaw: 943
  if (!share) return ctx.throw(404);
  ctx.body = share.project;
});

router.get('/showcase', async (ctx) => {
  const term = String(ctx.query.q ?? '');
  const matcher = new RegExp(term, 'i'); // flaw: 1333
  const listed = await Project.find({ listed: true }).sort('-updatedAt').limit(500);
  const items = listed
    .filter((project) => matcher.test(project.title))
    .map((project) => `<li><a href="/showcase/${project.id}">${escapeHtml(project.title)}</a></li>`);
  ctx.type = 'html';
  ctx.body = page('Showcase', `<h1>Results for ${escapeHtml(term)}</h1><ul>${items.join('')}</ul>`);
});

router.get('/showcase/:id', async (ctx) => {
  const project = await Project.findOne({ _id: ctx.params.id, listed: true });
  if (!project) return ctx.throw(404);
  const parts = [`<h1>${escapeHtml(project.title)}</h1>`, `<p>${project.bpm} bpm</p>`];
  if (ctx.query.from) {
    parts.push(`<p class="sender">Recommended by ${ctx.query.from}</p>`); // flaw: 79
  }
  ctx.type = 'html';
  ctx.body = page(project.title, parts.join('\n'));
});

export default router;
