import { CanActivate, ExecutionContext, Injectable, SetMetadata, UnauthorizedException } from '@nestjs/common';
import { Reflector } from '@nestjs/core';
import { JwtService } from '@nestjs/jwt';

export const Public = () => SetMetadata('public', true);
export const Role = (role: string) => SetMetadata('role', role);

@Injectable()
export class AuthGuard implements CanActivate {
  constructor(private jwt: JwtService, private reflector: Reflector) {}

  async canActivate(context: ExecutionContext) {
    if (context.getType() === 'ws') return Boolean(context.switchToWs().getClient().data.user);
    if (this.reflector.get('public', context.getHandler())) return true;
    const request = context.switchToHttp().getRequest();
    try {
      request.user = await this.jwt.verifyAsync(request.headers.authorization.slice(7), { algorithms: ['HS256'] });
    } catch {
      throw new UnauthorizedException();
    }
    const role = this.reflector.get<string>('role', context.getHandler());
    return !role || request.user.role === role;
  }
}
