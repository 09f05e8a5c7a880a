import { execSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { basename, join, resolve } from 'node:path';
import { Injectable } from '@nestjs/common';
import { Result, Sample } from '@prisma/client';
import * as ejs from 'ejs';

type Tested = Sample & { results: Result[] };

const CERTIFICATE = `
  <h1>Certificate for <%= sample.label %></h1>
  <p>Collected at <%= sample.site %></p>
  <% for (const r of sample.results) { %><p><%= r.analyte %>: <%= r.value %> <%= r.unit %></p><% } %>`;

@Injectable()
export class ReportsService {
  private readonly methodsDir = resolve('storage/methods');
  private readonly attachmentsDir = resolve('storage/attachments');

  certificate(sample: Tested): string {
    return ejs.render(CERTIFICATE, { sample });
  }

  custom(sample: Tested, layout: string): string {
    return ejs.render(layout, { sample }); // flaw: 1336
  }

  method(name: string) {
    return readFile(join(this.methodsDir, `${basename(name)}.pdf`));
  }

  async attach(sample: Sample, data: Buffer) {
    const dir = join(this.attachmentsDir, String(sample.id));
    const name = randomUUID();
    await mkdir(dir, { recursive: true });
    await writeFile(join(dir, name), data);
    return name;
  }

  attachment(sample: Sample, name: string) {
    return readFile(join(this.attachmentsDir, String(sample.id), name)); // flaw: 22
  }

  barcode(sample: Sample): Buffer {
    return execSync(`zint --direct --filetype=png -d "${sample.id}-${sample.label}"`, { timeout: 5000 }); // flaw: 78
  }
}
