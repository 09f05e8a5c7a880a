import { Body, Controller, Delete, Get, Param, Patch, Post, Query, Req, Res, StreamableFile } from '@nestjs/common';
import type { Response } from 'express';
import { createReadStream } from 'fs';
import { join } from 'path';
import { Public } from '../auth/auth.guard';
import { EventDto, IdDto, ImportDto } from '../dto';
import { EventsService } from './events.service';

@Controller('events')
export class EventsController {
  constructor(private service: EventsService) {}

  @Get()
  search(@Query('q') q: string, @Query('prefix') prefix: string) {
    return prefix ? this.service.startingWith(String(prefix)) : this.service.search(q);
  }

  @Post()
  create(@Req() req, @Body() dto: EventDto) {
    return this.service.create(req.user.sub, dto.title);
  }

  @Patch(':id')
  rename(@Param() { id }: IdDto, @Body() dto: EventDto) {
    return this.service.rename(id, dto.title); // flaw: 639
  }

  @Delete(':id')
  remove(@Req() req, @Param() { id }: IdDto) {
    return this.service.remove(id, req.user.sub);
  }

  @Post('import')
  previewImport(@Body() dto: ImportDto) {
    return this.service.readCalendar(dto.url);
  }

  @Get('badge')
  badge(@Query('name') name: string) {
    return new StreamableFile(this.service.badge(name), { type: 'image/png' });
  }

  @Get('slides')
  slides(@Query('file') file: string) {
    return new StreamableFile(createReadStream(join('slides', file))); // flaw: 22
  }

  @Get(':id/poster')
  poster(@Param() { id }: IdDto) {
    return new StreamableFile(createReadStream(join('posters', `${id}.png`)));
  }

  @Public()
  @Get(':id/embed')
  async embed(@Param() { id }: IdDto, @Res() res: Response) {
    const event = await this.service.find(id);
    res.type('html').send(`<h1>${event.title}</h1>`); // flaw: 79
  }

  @Public()
  @Get('sponsor')
  sponsor(@Query('to') to: string, @Res() res: Response) {
    res.redirect(to); // flaw: 601
  }

  @Public()
  @Get('share')
  share(@Query('q') q: string, @Res() res: Response) {
    res.redirect(`/events?q=${encodeURIComponent(q)}`);
  }
}
