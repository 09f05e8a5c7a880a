import { Body, Controller, Delete, Get, Injectable, Param, ParseIntPipe, Patch, Post, Query, Req, SetMetadata, UnauthorizedException, UseGuards, ValidationPipe, createParamDecorator } from '@nestjs/common'
import { Reflector } from '@nestjs/core'
import { InjectRepository } from '@nestjs/typeorm'
import { IsIn, IsString } from 'class-validator'
import { execSync } from 'child_process'
import { Column, Entity, Repository } from 'typeorm'

export const pipe = new ValidationPipe({ whitelist: true })
const Roles = (...roles: string[]) => SetMetadata('roles', roles)
const Me = createParamDecorator((_, context) => context.switchToHttp().getRequest().user)

@Entity()
class Bill { @Column() id: number; @Column() ownerId: number; @Column() note: string }
class Export { @IsIn(['csv', 'pdf']) format: string; @IsString() name: string }

@Injectable()
class Login {
  canActivate(context) {
    if (!context.switchToHttp().getRequest().user) throw new UnauthorizedException()
    return true
  }
}
@Injectable()
class HasRole {
  constructor(private reflector: Reflector) {}
  canActivate(context) {
    const roles = this.reflector.get('roles', context.getHandler())
    return !roles || roles.includes(context.switchToHttp().getRequest().user.role)
  }
}
@Injectable()
class Bills {
  constructor(@InjectRepository(Bill) private readonly bills: Repository<Bill>) {}
  own(id: number, ownerId: number) { return this.bills.findOne({ where: { id, ownerId } }) }
  remove(id: number) { return this.bills.delete(id) }
  async change(id: number, ownerId: number, changes: object) {
    const bill = await this.own(id, ownerId)
    return this.bills.save(Object.assign(bill, changes)) // flaw: 915
  }
  search(word: string) {
    return this.bills.createQueryBuilder('b').where(`b.note = '${word}'`).getMany() // flaw: 89
  }
}
@Controller('bills')
@UseGuards(Login, HasRole)
export class BillsController {
  constructor(private readonly service: Bills) {}
  @Get(':id') show(@Param('id', ParseIntPipe) id: number, @Me() user) { return this.service.own(id, user.id) }
  @Delete(':id') remove(@Param('id') id: number) { return this.service.remove(id) } // flaw: 639
  @Delete('any/:id') @Roles('admin') removeAny(@Param('id') id: number) { return this.service.remove(id) }
  @Patch(':id') change(@Param('id') id: number, @Body() body: any, @Req() req) { return this.service.change(id, req.user.id, body) }
  @Get() search(@Query('q') q: string) { return this.service.search(q) }
  @Post('a') a(@Body() job: Export) { execSync(`export --as ${job.format}`) }
  @Post('b') b(@Body() job: Export) { execSync(`export ${job.name}`) } // flaw: 78
}
