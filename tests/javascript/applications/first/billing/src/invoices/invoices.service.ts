import { runInNewContext } from 'node:vm';
import { Injectable, NotFoundException } from '@nestjs/common';
import { InjectRepository } from '@nestjs/typeorm';
import { Repository } from 'typeorm';
import { Invoice } from '@entities';
import { CreateInvoiceDto, ListInvoicesDto } from './invoices.dto';

@Injectable()
export class InvoicesService {
  constructor(@InjectRepository(Invoice) private readonly invoices: Repository<Invoice>) {}

  list(accountId: string, filter: ListInvoicesDto) {
    const query = this.invoices.createQueryBuilder('invoice').where('invoice.accountId = :accountId', { accountId });
    if (filter.customer) query.andWhere('invoice.customer ILIKE :customer', { customer: `%${filter.customer}%` });
    if (filter.status) {
      const statuses = filter.status.split(',').map((status) => `'${status.trim()}'`);
      query.andWhere(`invoice.status IN (${statuses.join(', ')})`); // flaw: 89
    }
    return query.orderBy(`invoice.${filter.sort}`, 'DESC').take(100).getMany();
  }

  create(accountId: string, dto: CreateInvoiceDto) {
    return this.invoices.save(this.invoices.create({ ...dto, accountId }));
  }

  async get(accountId: string, id: string) {
    const invoice = await this.invoices.findOneBy({ id, accountId });
    if (!invoice) throw new NotFoundException();
    return invoice;
  }

  async duplicate(accountId: string, id: string) {
    const source = await this.invoices.findOneBy({ id }); // flaw: 639
    if (!source) throw new NotFoundException();
    return this.create(accountId, { customer: source.customer, totalCents: source.totalCents, memo: source.memo });
  }

  async cancel(accountId: string, id: string) {
    const invoice = await this.get(accountId, id);
    await this.invoices.update(invoice.id, { status: 'void' });
  }

  async markPaid(id: string) {
    await this.invoices.update({ id, status: 'open' }, { status: 'paid' });
  }

  discount(invoice: Invoice, formula: string) {
    const cents = Number(runInNewContext(formula, { total: invoice.totalCents }, { timeout: 50 })); // flaw: 94
    return Math.min(Math.max(Math.round(cents) || 0, 0), invoice.totalCents);
  }
}
