import { Body, Controller, Delete, Get, Param, ParseEnumPipe, ParseIntPipe, Patch, Post, Put } from '@nestjs/common';
import { Prisma, Role } from '@prisma/client';
import { IsUrl } from 'class-validator';
import { Actor, CurrentUser, Roles } from '../auth/decorators';
import { NotifierService } from '../notifier.service';
import { PrismaService } from '../prisma.service';

const select = { id: true, email: true, name: true, company: true, role: true };

class CallbackDto {
  @IsUrl() url: string;
}

@Controller('users')
export class UsersController {
  constructor(private readonly prisma: PrismaService, private readonly notifier: NotifierService) {}

  @Get('me')
  me(@CurrentUser() user: Actor) {
    return this.prisma.user.findUnique({ where: { id: user.id }, select });
  }

  @Patch('me')
  updateMe(@CurrentUser() user: Actor, @Body() data: Prisma.UserUpdateInput) {
    return this.prisma.user.update({ where: { id: user.id }, data, select }); // flaw: 915
  }

  @Post('me/callback')
  async setCallback(@CurrentUser() user: Actor, @Body() dto: CallbackDto) {
    const reply = await this.notifier.deliver(dto.url, 'ping');
    await this.prisma.user.update({ where: { id: user.id }, data: { callbackUrl: dto.url } });
    return reply;
  }

  @Get()
  @Roles(Role.ADMIN)
  list() {
    return this.prisma.user.findMany({ select, take: 200 });
  }

  @Put(':id/role')
  setRole(@Param('id', ParseIntPipe) id: number, @Body('role', new ParseEnumPipe(Role)) role: Role) { // flaw: 862
    return this.prisma.user.update({ where: { id }, data: { role }, select });
  }

  @Delete(':id')
  @Roles(Role.ADMIN)
  remove(@Param('id', ParseIntPipe) id: number) {
    return this.prisma.user.delete({ where: { id }, select });
  }
}
