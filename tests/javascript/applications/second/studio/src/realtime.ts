import type { Server as HttpServer } from 'node:http';
import jwt, { JwtPayload } from 'jsonwebtoken';
import { Server, Socket } from 'socket.io';
import { config } from './config';
import { Comment, Project } from './models';
import { preview, trim } from './services/audio';
import { ProjectStore } from './services/storage';

type Handler = (message: any) => Promise<unknown>;

async function projectOf(socket: Socket, id: unknown) {
  const project = await Project.findOne({ _id: String(id), owner: socket.data.userId });
  if (!project) throw new Error('Unknown project');
  return project;
}

function respond(handler: Handler) {
  return async (message: unknown, ack?: unknown) => {
    const reply = await handler(message).then((result) => ({ ok: true, result }), () => ({ ok: false }));
    if (typeof ack === 'function') ack(reply);
  };
}

export function attachRealtime(server: HttpServer): void {
  const io = new Server(server, { cors: { origin: config.webOrigin } });

  io.use((socket, next) => {
    try {
      const claims = jwt.decode(socket.handshake.auth.token) as JwtPayload; // flaw: 347
      if (!claims.sub || claims.exp! * 1000 < Date.now()) throw new Error('Expired');
      socket.data.userId = String(claims.sub);
      next();
    } catch {
      next(new Error('Please sign in'));
    }
  });

  io.on('connection', (socket) => {
    socket.on('session:join', respond(async ({ projectId }) => {
      const project = await projectOf(socket, projectId);
      await socket.join(project.id);
    }));

    socket.on('comment:add', respond(async ({ projectId, second, text }) => {
      const project = await projectOf(socket, projectId);
      const comment = await Comment.create({
        project: project.id,
        author: socket.data.userId,
        second: Number(second),
        text: String(text).slice(0, 1000),
      });
      io.to(project.id).emit('comment:added', comment);
    }));

    socket.on('track:preview', respond(async ({ projectId, track, effect }) => {
      const project = await projectOf(socket, projectId);
      return preview(new ProjectStore(project.id).locate(String(track)), String(effect));
    }));

    socket.on('track:trim', respond(async ({ projectId, track, from, length }) => {
      const project = await projectOf(socket, projectId);
      return trim(new ProjectStore(project.id).locate(String(track)), Number(from), Number(length));
    }));
  });
}
