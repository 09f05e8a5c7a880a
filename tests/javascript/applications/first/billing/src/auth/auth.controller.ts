import { Body, Controller, Post, UnauthorizedException } from '@nestjs/common';
import { JwtService } from '@nestjs/jwt';
import { InjectRepository } from '@nestjs/typeorm';
import * as bcrypt from 'bcrypt';
import { IsEmail, IsJWT, IsString } from 'class-validator';
import { Repository } from 'typeorm';
import { Principal, Public } from '@common/decorators';
import { Account } from '@entities';

class LoginDto {
  @IsEmail() email: string;
  @IsString() password: string;
}

class RenewDto {
  @IsJWT() token: string;
}

@Public()
@Controller('auth')
export class AuthController {
  constructor(@InjectRepository(Account) private readonly accounts: Repository<Account>, private readonly jwt: JwtService) {}

  @Post('login')
  async login(@Body() dto: LoginDto) {
    const account = await this.accounts.findOne({ where: { email: dto.email }, select: ['id', 'role', 'passwordHash'] });
    if (!account || !(await bcrypt.compare(dto.password, account.passwordHash))) throw new UnauthorizedException();
    return this.issue(account);
  }

  @Post('renew')
  async renew(@Body() dto: RenewDto) {
    const claims = this.jwt.decode<Principal | null>(dto.token); // flaw: 347
    const account = claims?.sub ? await this.accounts.findOneBy({ id: claims.sub }) : null;
    if (!account) throw new UnauthorizedException();
    return this.issue(account);
  }

  private async issue(account: Account) {
    return { token: await this.jwt.signAsync({ sub: account.id, role: account.role }) };
  }
}
