import { createHash, randomBytes } from 'node:crypto';
import { Injectable, Logger, UnauthorizedException } from '@nestjs/common';
import { JwtService } from '@nestjs/jwt';
import * as bcrypt from 'bcrypt';
import { NotifierService } from '../notifier.service';
import { PrismaService } from '../prisma.service';
import { LoginDto, RegisterDto, ResetDto } from './auth.dto';

const digest = (token: string) => createHash('sha256').update(token).digest('hex');

@Injectable()
export class AuthService {
  private readonly logger = new Logger(AuthService.name);

  constructor(private prisma: PrismaService, private jwt: JwtService, private notifier: NotifierService) {}

  async register({ password, ...details }: RegisterDto) {
    const passwordHash = await bcrypt.hash(password, 12);
    return this.prisma.user.create({ data: { ...details, passwordHash }, select: { id: true } });
  }

  async login(dto: LoginDto) {
    const user = await this.prisma.user.findUnique({ where: { email: dto.email } });
    if (!user || !(await bcrypt.compare(dto.password, user.passwordHash))) {
      this.logger.warn(`Sign-in refused: ${JSON.stringify({ email: dto.email, password: dto.password })}`); // flaw: 532
      throw new UnauthorizedException();
    }
    this.logger.log(`User ${user.id} signed in`);
    return { accessToken: await this.jwt.signAsync({ sub: String(user.id), role: user.role }) };
  }

  async startReset(email: string) {
    const token = randomBytes(32).toString('hex');
    const data = { resetDigest: digest(token), resetExpires: new Date(Date.now() + 1_800_000) };
    const { count } = await this.prisma.user.updateMany({ where: { email }, data });
    if (count) await this.notifier.mail(email, 'reset', { token });
  }

  async finishReset({ email, token, password }: ResetDto) {
    const { count } = await this.prisma.user.updateMany({
      where: { email, resetDigest: digest(token), resetExpires: { gt: new Date() } },
      data: { passwordHash: await bcrypt.hash(password, 12), resetDigest: null, resetExpires: null },
    });
    if (!count) throw new UnauthorizedException();
  }
}
