import http from 'node:http';
import Koa from 'koa';
import helmet from 'koa-helmet';
import ratelimit from 'koa-ratelimit';
import mongoose from 'mongoose';
import { bodyParser } from '@koa/bodyparser';
import { ZodError } from 'zod';
import { config } from './config';
import { attachRealtime } from './realtime';
import accounts from './routes/accounts';
import billing from './routes/billing';
import files from './routes/files';
import projects from './routes/projects';
import shares from './routes/shares';

const app = new Koa();

app.use(async (ctx, next) => {
  try {
    await next();
  } catch (err: any) {
    ctx.status = err instanceof ZodError ? 400 : err.expose ? err.status : 500;
    ctx.body = { error: http.STATUS_CODES[ctx.status] };
    if (ctx.status === 500) ctx.app.emit('error', err, ctx);
  }
});
app.use(helmet());
app.use(ratelimit({ driver: 'memory', db: new Map(), duration: 60_000, max: 120 }));
app.use(bodyParser({ enableTypes: ['json'] }));

app.use(accounts.routes());
app.use(billing.routes());
app.use(shares.routes());
app.use(projects.routes());
app.use(files.routes());

const server = http.createServer(app.callback());
attachRealtime(server);

mongoose.connect(config.mongoUrl).then(() => server.listen(config.port));
