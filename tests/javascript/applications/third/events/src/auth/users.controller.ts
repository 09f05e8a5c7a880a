import { Body, Controller, Delete, Get, Param, Patch, Post, Req, UnauthorizedException, UseGuards } from '@nestjs/common';
import { JwtService } from '@nestjs/jwt';
import { InjectModel } from '@nestjs/mongoose';
import { ThrottlerGuard } from '@nestjs/throttler';
import * as bcrypt from 'bcrypt';
import { Model } from 'mongoose';
import { CredentialsDto, IdDto } from '../dto';
import { User } from '../models';
import { Public, Role } from './auth.guard';

@Controller('users')
@UseGuards(ThrottlerGuard)
export class UsersController {
  constructor(@InjectModel('User') private users: Model<User>, private jwt: JwtService) {}

  @Public()
  @Post('register')
  async register(@Body() dto: CredentialsDto) {
    const user = await this.users.create({ email: dto.email, hash: await bcrypt.hash(dto.password, 12) });
    return { id: user.id };
  }

  @Public()
  @Post('login')
  async login(@Body() dto: CredentialsDto) {
    const user = await this.users.findOne({ email: dto.email }).select('+hash');
    if (!user || !(await bcrypt.compare(dto.password, user.hash))) throw new UnauthorizedException();
    return { token: await this.jwt.signAsync({ sub: user.id, role: user.role }) };
  }

  @Patch('me')
  update(@Req() req, @Body() changes: Partial<User>) {
    return this.users.findByIdAndUpdate(req.user.sub, changes, { new: true }); // flaw: 915
  }

  @Role('admin')
  @Get('admin/all')
  list() {
    return this.users.find().select('email name role');
  }

  @Delete('admin/:id')
  async remove(@Param() { id }: IdDto) { // flaw: 862
    await this.users.deleteOne({ _id: id });
  }
}
