import { Body, Controller, Delete, Get, Param, ParseIntPipe, Post, Put, Query } from '@nestjs/common';
import { Role } from '@prisma/client';
import { Actor, CurrentUser, Public, Roles } from '../auth/decorators';
import { ResultDto, SampleDto, SearchDto } from './samples.dto';
import { SamplesService } from './samples.service';

@Controller('samples')
export class SamplesController {
  constructor(private readonly samples: SamplesService) {}

  @Get()
  search(@CurrentUser() user: Actor, @Query() query: SearchDto) {
    return this.samples.search(user, query);
  }

  @Get('trend')
  trend(@CurrentUser() user: Actor, @Query('analyte') analyte: string, @Query('period') period: string) {
    return this.samples.trend(user, analyte, period);
  }

  @Post()
  create(@CurrentUser() user: Actor, @Body() dto: SampleDto) {
    return this.samples.create(user, dto);
  }

  @Put(':id')
  update(@CurrentUser() user: Actor, @Param('id', ParseIntPipe) id: number, @Body() dto: SampleDto) {
    return this.samples.update(user, id, dto);
  }

  @Delete(':id')
  remove(@CurrentUser() user: Actor, @Param('id', ParseIntPipe) id: number) {
    return this.samples.remove(user, id);
  }

  @Get(':id/results')
  results(@Param('id', ParseIntPipe) id: number) {
    return this.samples.results(id);
  }

  @Post(':id/results')
  @Roles(Role.ANALYST, Role.ADMIN)
  record(@Param('id', ParseIntPipe) id: number, @Body() dto: ResultDto) {
    return this.samples.record(id, dto);
  }

  @Public()
  @Post(':id/instrument-readings')
  ingest(@Param('id', ParseIntPipe) id: number, @Body() dto: ResultDto) { // flaw: 306
    return this.samples.record(id, dto);
  }
}
