import type Router from '@koa/router';

export type RouterMiddleware = Router.Middleware;

export interface RenderOptions {
  source: string;
  format: 'mp3' | 'flac' | 'ogg';
  title: string;
}
