import { Body, Controller, Get, Headers, ParseUUIDPipe, Post, Query, RawBody, Redirect, Res, UnauthorizedException } from '@nestjs/common';
import type { Response } from 'express';
import { InvoicesService } from '@app/invoices/invoices.service';
import { signatureMatches } from '@common/cipher';
import { Public } from '@common/decorators';
import { setting } from '@common/settings';

@Public()
@Controller('payments')
export class PaymentsController {
  constructor(private readonly invoices: InvoicesService) {}

  @Post('events')
  async event(@RawBody() raw: Buffer, @Headers('x-signature') signature = '', @Body('invoiceId', ParseUUIDPipe) invoiceId: string) {
    if (!signatureMatches(raw, signature)) throw new UnauthorizedException();
    await this.invoices.markPaid(invoiceId);
  }

  @Get('completed')
  @Redirect()
  completed(@Query('continue') target = '') {
    const portal = setting('PORTAL_ORIGIN');
    return { url: target.startsWith(portal) ? target : portal }; // flaw: 601
  }

  @Get('cancelled')
  cancelled(@Query('continue') target = '/', @Res() res: Response) {
    const portal = setting('PORTAL_ORIGIN');
    const url = new URL(target, portal);
    res.redirect(url.origin === portal ? url.href : portal);
  }

  @Get('declined')
  declined(@Query('reason') reason = 'unknown') {
    return `<h1>Payment declined</h1><p>The bank answered: ${reason}</p>`; // flaw: 79
  }
}
