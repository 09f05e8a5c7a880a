import type { Middleware } from 'koa';
import type { RouterMiddleware } from '../types';
import jwt, { JwtPayload } from 'jsonwebtoken';
import { config } from '../config';
import { Project, User } from '../models';

export function issueToken(userId: string): string {
  return jwt.sign({ sub: userId }, config.tokenSecret, { algorithm: 'HS256', expiresIn: '2h' });
}

function subjectOf(token: string): string | undefined {
  try {
    return (jwt.verify(token, config.tokenSecret, { algorithms: ['HS256'] }) as JwtPayload).sub;
  } catch {
    return undefined;
  }
}

export const authenticate: Middleware = async (ctx, next) => {
  const id = subjectOf(ctx.get('authorization').replace(/^Bearer /, ''));
  const user = id && (await User.findById(id));
  if (!user) ctx.throw(401);
  ctx.state.user = user;
  await next();
};

export const adminOnly: Middleware = async (ctx, next) => {
  if (ctx.state.user.role !== 'admin') ctx.throw(403);
  await next();
};

export const ownProject: RouterMiddleware = async (ctx, next) => {
  const project = await Project.findOne({ _id: ctx.params.id, owner: ctx.state.user.id });
  if (!project) ctx.throw(404);
  ctx.state.project = project;
  await next();
};
