import { JwtService } from '@nestjs/jwt';
import { ConnectedSocket, MessageBody, SubscribeMessage, WebSocketGateway } from '@nestjs/websockets';
import { Server, Socket } from 'socket.io';
import { EventsService } from './events.service';

@WebSocketGateway({ cors: { origin: ['https://events.example'] } })
export class ChatGateway {
  constructor(private jwt: JwtService, private service: EventsService) {}

  afterInit(server: Server) {
    server.use((socket, next) => {
      try {
        socket.data.user = this.jwt.verify(socket.handshake.auth.token, { algorithms: ['HS256'] });
        next();
      } catch {
        next(new Error('Unauthorized'));
      }
    });
  }

  @SubscribeMessage('join')
  async join(@ConnectedSocket() socket: Socket, @MessageBody() body: { id: string; code: string }) {
    const id = String(body.id);
    if (await this.service.admit(id, body.code)) await socket.join(`event:${id}`);
  }

  @SubscribeMessage('say')
  say(@ConnectedSocket() socket: Socket, @MessageBody() body: { id: string; text: string }) {
    const room = `event:${body.id}`;
    if (!socket.rooms.has(room)) return;
    socket.to(room).emit('said', { from: socket.data.user.sub, text: String(body.text).slice(0, 500) });
  }
}
