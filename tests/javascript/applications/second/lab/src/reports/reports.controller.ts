import {
  Body, Controller, Get, Header, Param, ParseFilePipe, ParseIntPipe, Post, Query, StreamableFile, UploadedFile,
  UseInterceptors,
} from '@nestjs/common';
import { FileInterceptor } from '@nestjs/platform-express';
import { Role } from '@prisma/client';
import { IsString, MaxLength } from 'class-validator';
import { Actor, CurrentUser, Public, Roles } from '../auth/decorators';
import { SamplesService } from '../samples/samples.service';
import { ReportsService } from './reports.service';

class LayoutDto {
  @IsString() @MaxLength(10_000) layout: string;
}

@Controller('reports')
export class ReportsController {
  constructor(private readonly reports: ReportsService, private readonly samples: SamplesService) {}

  @Public()
  @Get('cover-sheet')
  @Header('Content-Type', 'text/html')
  coverSheet(@Query('reference') reference: string) {
    return `<h1>Sample submission</h1><p>Your reference: ${reference}</p><p>Enclose this sheet.</p>`; // flaw: 79
  }

  @Public()
  @Get('methods/:name')
  async method(@Param('name') name: string) {
    return new StreamableFile(await this.reports.method(name), { type: 'application/pdf' });
  }

  @Get(':id')
  @Header('Content-Type', 'text/html')
  async certificate(@CurrentUser() user: Actor, @Param('id', ParseIntPipe) id: number) {
    return this.reports.certificate(await this.samples.findFor(user, id));
  }

  @Post(':id/custom')
  async custom(@CurrentUser() user: Actor, @Param('id', ParseIntPipe) id: number, @Body() dto: LayoutDto) {
    return { text: this.reports.custom(await this.samples.findFor(user, id), dto.layout) };
  }

  @Post(':id/attachments')
  @UseInterceptors(FileInterceptor('file', { limits: { fileSize: 5_000_000 } }))
  async attach(
    @CurrentUser() user: Actor,
    @Param('id', ParseIntPipe) id: number,
    @UploadedFile(new ParseFilePipe()) file: Express.Multer.File,
  ) {
    return { name: await this.reports.attach(await this.samples.findFor(user, id), file.buffer) };
  }

  @Get(':id/attachments/:name')
  async attachment(@CurrentUser() user: Actor, @Param('id', ParseIntPipe) id: number, @Param('name') name: string) {
    const data = await this.reports.attachment(await this.samples.findFor(user, id), name);
    return new StreamableFile(data, { disposition: 'attachment' });
  }

  @Post(':id/label')
  @Roles(Role.ANALYST, Role.ADMIN)
  async label(@CurrentUser() user: Actor, @Param('id', ParseIntPipe) id: number) {
    return new StreamableFile(this.reports.barcode(await this.samples.findFor(user, id)), { type: 'image/png' });
  }
}
