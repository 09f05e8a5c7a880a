import { HttpModule } from '@nestjs/axios';
import { Module } from '@nestjs/common';
import { APP_GUARD } from '@nestjs/core';
import { JwtModule } from '@nestjs/jwt';
import { ThrottlerGuard, ThrottlerModule } from '@nestjs/throttler';
import { TypeOrmModule } from '@nestjs/typeorm';
import { AccountsController } from '@app/accounts/accounts.controller';
import { AdminController } from '@app/admin/admin.controller';
import { AuthController } from '@app/auth/auth.controller';
import { JwtAuthGuard } from '@app/auth/guards';
import { DocumentsService } from '@app/invoices/documents.service';
import { InvoicesController } from '@app/invoices/invoices.controller';
import { InvoicesService } from '@app/invoices/invoices.service';
import { PaymentsController } from '@app/payments/payments.controller';
import { setting } from '@common/settings';
import { Account, Invoice } from '@entities';

@Module({
  imports: [
    TypeOrmModule.forRoot({ type: 'postgres', url: setting('DATABASE_URL'), entities: [Account, Invoice] }),
    TypeOrmModule.forFeature([Account, Invoice]),
    JwtModule.register({ secret: setting('JWT_SECRET'), signOptions: { expiresIn: '15m' } }),
    ThrottlerModule.forRoot([{ ttl: 60_000, limit: 60 }]),
    HttpModule.register({ timeout: 5000, maxRedirects: 0 }),
  ],
  controllers: [AuthController, AccountsController, InvoicesController, PaymentsController, AdminController],
  providers: [
    InvoicesService,
    DocumentsService,
    { provide: APP_GUARD, useClass: ThrottlerGuard },
    { provide: APP_GUARD, useClass: JwtAuthGuard },
  ],
})
export class AppModule {}
