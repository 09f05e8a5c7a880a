import { Module, ValidationPipe } from '@nestjs/common';
import { APP_GUARD, NestFactory } from '@nestjs/core';
import { JwtModule } from '@nestjs/jwt';
import { MongooseModule } from '@nestjs/mongoose';
import { ThrottlerModule } from '@nestjs/throttler';
import { AuthGuard } from './auth/auth.guard';
import { UsersController } from './auth/users.controller';
import { ChatGateway } from './events/chat.gateway';
import { EventsController } from './events/events.controller';
import { EventsService } from './events/events.service';
import { models } from './models';

@Module({
  imports: [
    MongooseModule.forRoot(process.env.MONGO_URL),
    MongooseModule.forFeature(models),
    ThrottlerModule.forRoot([{ ttl: 60000, limit: 10 }]),
    JwtModule.register({ secret: 'events-signing-91c7e4b2', signOptions: { expiresIn: '1h' } }), // flaw: 798
  ],
  controllers: [UsersController, EventsController],
  providers: [EventsService, ChatGateway, { provide: APP_GUARD, useClass: AuthGuard }],
})
class AppModule {}

async function bootstrap() {
  const app = await NestFactory.create(AppModule);
  app.useGlobalPipes(new ValidationPipe({ whitelist: true, transform: true }));
  app.enableCors({ origin: ['https://events.example'] });
  await app.listen(process.env.PORT ?? 3000);
}
bootstrap();
