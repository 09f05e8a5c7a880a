import { Body, Controller, Get, HttpCode, Post, Query, Redirect } from '@nestjs/common';
import { Throttle } from '@nestjs/throttler';
import { EmailDto, LoginDto, RegisterDto, ResetDto } from './auth.dto';
import { AuthService } from './auth.service';
import { Public } from './decorators';

const PORTAL = 'https://portal.lab.example.com';

@Public()
@Throttle({ default: { ttl: 60_000, limit: 5 } })
@Controller('auth')
export class AuthController {
  constructor(private readonly auth: AuthService) {}

  @Post('register')
  register(@Body() dto: RegisterDto) {
    return this.auth.register(dto);
  }

  @Post('login')
  login(@Body() dto: LoginDto) {
    return this.auth.login(dto);
  }

  @Post('forgot')
  @HttpCode(204)
  forgot(@Body() dto: EmailDto) {
    return this.auth.startReset(dto.email);
  }

  @Post('reset')
  @HttpCode(204)
  reset(@Body() dto: ResetDto) {
    return this.auth.finishReset(dto);
  }

  @Get('signed-out')
  @Redirect()
  signedOut(@Query('returnTo') returnTo: string) {
    return { url: returnTo?.startsWith(PORTAL) ? returnTo : PORTAL }; // flaw: 601
  }

  @Get('help')
  @Redirect()
  help(@Query('topic') topic: string) {
    return { url: `${PORTAL}/help?topic=${encodeURIComponent(topic ?? '')}` };
  }
}
