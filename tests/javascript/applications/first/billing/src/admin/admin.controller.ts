import { Body, Controller, Delete, Get, Param, ParseIntPipe, ParseUUIDPipe, Post, Query, UseGuards } from '@nestjs/common';
import { DataSource } from 'typeorm';
import { RolesGuard } from '@app/auth/guards';
import { Roles } from '@common/decorators';
import { Account } from '@entities';

@Controller('admin')
export class AdminController {
  constructor(private readonly db: DataSource) {}

  @Get('revenue')
  @UseGuards(RolesGuard)
  @Roles('finance', 'admin')
  revenue(@Query('year', ParseIntPipe) year: number) {
    return this.db.query(`SELECT "accountId", sum("totalCents") FROM invoices WHERE extract(year FROM "issuedAt") = ${year} GROUP BY 1`);
  }

  @Post('accounts/:id/credit')
  @Roles('finance', 'admin')
  async grantCredit(@Param('id', ParseUUIDPipe) id: string, @Body('cents', ParseIntPipe) cents: number) { // flaw: 862
    await this.db.getRepository(Account).increment({ id }, 'creditCents', cents);
  }

  @Delete('accounts/:id')
  @UseGuards(RolesGuard)
  @Roles('admin')
  async remove(@Param('id', ParseUUIDPipe) id: string) {
    await this.db.getRepository(Account).delete({ id });
  }
}
