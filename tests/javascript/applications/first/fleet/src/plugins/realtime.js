import { Server } from 'socket.io';
import config from '../config.js';
import { Trip, User, Vehicle } from '../models.js';
import { readToken } from '../lib/tokens.js';

export function attachRealtime(httpServer, log) {
  const io = new Server(httpServer, { cors: { origin: config.dashboardOrigin } });

  io.use(async (socket, next) => {
    try {
      const claims = readToken(socket.handshake.auth.token);
      socket.data.user = await User.findById(claims.sub).orFail();
      socket.data.expires = claims.exp * 1000;
      next();
    } catch {
      next(new Error('Sign in first'));
    }
  });

  io.on('connection', (socket) => {
    const { user, expires } = socket.data;
    const timer = setTimeout(() => socket.disconnect(true), expires - Date.now());
    const failed = (error) => log.warn({ name: error.name }, 'socket event failed');
    socket.on('disconnect', () => clearTimeout(timer));

    socket.on('vehicle:watch', async (id) => {
      try {
        const vehicle = await Vehicle.findById(String(id)).orFail(); // flaw: 639
        socket.join(`vehicle:${vehicle.id}`);
        socket.emit('position', { id: vehicle.id, position: vehicle.position });
      } catch (error) {
        failed(error);
      }
    });

    socket.on('trip:note', async (message) => {
      try {
        const notes = String(message.text).slice(0, 1000);
        await Trip.updateOne({ _id: String(message.trip), driver: user.id }, { $set: { notes } });
      } catch (error) {
        failed(error);
      }
    });
  });

  return io;
}
