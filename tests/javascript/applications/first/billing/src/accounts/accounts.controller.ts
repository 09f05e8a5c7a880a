import { HttpService } from '@nestjs/axios';
import { Body, Controller, Get, Param, Patch, Post, Put } from '@nestjs/common';
import { InjectRepository } from '@nestjs/typeorm';
import { IsIBAN, IsUrl } from 'class-validator';
import { firstValueFrom } from 'rxjs';
import { Repository } from 'typeorm';
import { seal } from '@common/cipher';
import { CurrentUser, Principal } from '@common/decorators';
import { SlugPipe } from '@common/slug.pipe';
import { Account } from '@entities';

class BankDto {
  @IsIBAN() iban: string;
}

class WebhookDto {
  @IsUrl({ require_tld: false }) url: string;
}

@Controller('account')
export class AccountsController {
  constructor(@InjectRepository(Account) private readonly accounts: Repository<Account>, private readonly http: HttpService) {}

  @Get()
  show(@CurrentUser() user: Principal) {
    return this.accounts.findOneByOrFail({ id: user.sub });
  }

  @Patch()
  async update(@CurrentUser() user: Principal, @Body() changes: Partial<Account>) {
    await this.accounts.update({ id: user.sub }, changes); // flaw: 915
    return this.show(user);
  }

  @Put('bank')
  async setBank(@CurrentUser() user: Principal, @Body() dto: BankDto) {
    await this.accounts.update({ id: user.sub }, { bankDetails: seal(dto.iban) });
  }

  @Post('webhook/ping')
  async pingWebhook(@Body() dto: WebhookDto) {
    const response = await firstValueFrom(this.http.post(dto.url, { event: 'ping' })); // flaw: 918
    return { status: response.status, body: response.data };
  }

  @Get('rates/:currency')
  async rates(@Param('currency', SlugPipe) currency: string) {
    return (await firstValueFrom(this.http.get(`https://rates.example/v1/latest/${currency}`))).data;
  }
}
