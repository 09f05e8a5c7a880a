import fs from 'node:fs/promises';
import multer from '@koa/multer';
import Router from '@koa/router';
import { z } from 'zod';
import { authenticate, ownProject } from '../middleware/auth';
import * as audio from '../services/audio';
import { download, fetchSample } from '../services/remote';
import { ProjectStore, readPreset } from '../services/storage';

const router = new Router();
const upload = multer({ storage: multer.memoryStorage(), limits: { fileSize: 50 * 1024 * 1024, files: 1 } });

const link = z.object({ url: z.string().url() });
const renderInput = z.object({
  track: z.string(),
  format: z.enum(['mp3', 'flac', 'ogg']),
  title: z.string().max(120),
});

router.get('/presets', authenticate, async (ctx) => {
  ctx.type = 'application/octet-stream';
  ctx.body = await readPreset(String(ctx.query.pack), String(ctx.query.name));
});

router.post('/projects/:id/tracks', authenticate, ownProject, upload.single('track'), async (ctx) => {
  if (!ctx.file) ctx.throw(400);
  ctx.body = { name: await new ProjectStore(ctx.state.project.id).add(ctx.file.buffer) };
});

router.post('/projects/:id/tracks/from-link', authenticate, ownProject, async (ctx) => {
  const data = await download(link.parse(ctx.request.body).url);
  ctx.body = { name: await new ProjectStore(ctx.state.project.id).add(data) };
});

router.post('/projects/:id/tracks/from-library', authenticate, ownProject, async (ctx) => {
  const data = await fetchSample(link.parse(ctx.request.body).url);
  ctx.body = { name: await new ProjectStore(ctx.state.project.id).add(data) };
});

router.get('/projects/:id/tracks/:name', authenticate, ownProject, async (ctx) => {
  const file = new ProjectStore(ctx.state.project.id).locate(ctx.params.name);
  ctx.attachment(ctx.params.name);
  ctx.body = await fs.readFile(file);
});

router.get('/projects/:id/tracks/:name/duration', authenticate, ownProject, async (ctx) => {
  const file = new ProjectStore(ctx.state.project.id).locate(ctx.params.name);
  ctx.body = { seconds: await audio.duration(file) };
});

router.post('/projects/:id/stems', authenticate, ownProject, upload.single('archive'), async (ctx) => {
  if (!ctx.file) ctx.throw(400);
  ctx.body = { count: await new ProjectStore(ctx.state.project.id).unpack(ctx.file.buffer) };
});

router.get('/projects/:id/stems', authenticate, ownProject, async (ctx) => {
  ctx.attachment('stems.zip');
  ctx.body = await new ProjectStore(ctx.state.project.id).pack();
});

router.post('/projects/:id/renders', authenticate, ownProject, async (ctx) => {
  const { track, format, title } = renderInput.parse(ctx.request.body);
  const store = new ProjectStore(ctx.state.project.id);
  ctx.body = { name: await audio.render(store.dir, { source: store.locate(track), format, title }) };
});

export default router;
