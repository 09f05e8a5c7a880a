import { Body, Controller, Delete, Get, Header, Param, ParseUUIDPipe, Post, Query } from '@nestjs/common';
import { CurrentUser, Principal, Public } from '@common/decorators';
import { SlugPipe } from '@common/slug.pipe';
import { DocumentsService } from './documents.service';
import { CreateInvoiceDto, DiscountDto, ListInvoicesDto, ReminderDto } from './invoices.dto';
import { InvoicesService } from './invoices.service';

@Controller('invoices')
export class InvoicesController {
  constructor(private readonly invoices: InvoicesService, private readonly documents: DocumentsService) {}

  @Get()
  list(@CurrentUser() user: Principal, @Query() filter: ListInvoicesDto) {
    return this.invoices.list(user.sub, filter);
  }

  @Post()
  create(@CurrentUser() user: Principal, @Body() dto: CreateInvoiceDto) {
    return this.invoices.create(user.sub, dto);
  }

  @Get('statements/:file')
  statement(@CurrentUser() user: Principal, @Param('file') file: string) {
    return this.documents.statement(user.sub, file);
  }

  @Public()
  @Get('terms/:edition')
  terms(@Param('edition', SlugPipe) edition: string) {
    return this.documents.terms(edition);
  }

  @Get(':id/html')
  @Header('Content-Type', 'text/html')
  async html(@CurrentUser() user: Principal, @Param('id', ParseUUIDPipe) id: string) {
    return this.documents.html(await this.invoices.get(user.sub, id));
  }

  @Get(':id/pdf')
  async pdf(@CurrentUser() user: Principal, @Param('id', ParseUUIDPipe) id: string, @Query('paper') paper = 'A4') {
    return this.documents.pdf(await this.invoices.get(user.sub, id), paper);
  }

  @Post(':id/reminder')
  async reminder(@CurrentUser() user: Principal, @Param('id', ParseUUIDPipe) id: string, @Body() dto: ReminderDto) {
    return { text: this.documents.reminder(await this.invoices.get(user.sub, id), dto.template) };
  }

  @Post(':id/discount')
  async discount(@CurrentUser() user: Principal, @Param('id', ParseUUIDPipe) id: string, @Body() dto: DiscountDto) {
    return { cents: this.invoices.discount(await this.invoices.get(user.sub, id), dto.formula) };
  }

  @Post(':id/duplicate')
  duplicate(@CurrentUser() user: Principal, @Param('id', ParseUUIDPipe) id: string) {
    return this.invoices.duplicate(user.sub, id);
  }

  @Delete(':id')
  cancel(@CurrentUser() user: Principal, @Param('id', ParseUUIDPipe) id: string) {
    return this.invoices.cancel(user.sub, id);
  }
}
