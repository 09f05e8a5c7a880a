import { spawn } from 'node:child_process';
import { createReadStream } from 'node:fs';
import { join } from 'node:path';
import { Injectable, StreamableFile } from '@nestjs/common';
import Handlebars from 'handlebars';
import { DATA_DIR } from '@common/settings';
import { Invoice } from '@entities';

const invoiceView = Handlebars.compile('<h1>Invoice for {{customer}}</h1><p>{{memo}}</p><p>{{total}}</p>');

@Injectable()
export class DocumentsService {
  html(invoice: Invoice) {
    return invoiceView({ customer: invoice.customer, memo: invoice.memo, total: (invoice.totalCents / 100).toFixed(2) });
  }

  reminder(invoice: Invoice, template: string) {
    return template.replaceAll('{customer}', () => invoice.customer).replaceAll('{total}', (invoice.totalCents / 100).toFixed(2));
  }

  pdf(invoice: Invoice, paper: string) {
    const child = spawn('wkhtmltopdf', ['--quiet', '--page-size', paper, '-', '-'], { shell: true }); // flaw: 78
    child.stdin.end(this.html(invoice));
    return new StreamableFile(child.stdout, { type: 'application/pdf' });
  }

  statement(accountId: string, file: string) {
    const stream = createReadStream(join(DATA_DIR, 'statements', accountId, file)); // flaw: 22
    return new StreamableFile(stream, { type: 'application/pdf' });
  }

  terms(edition: string) {
    return new StreamableFile(createReadStream(join(DATA_DIR, 'terms', `${edition}.pdf`)), { type: 'application/pdf' });
  }
}
