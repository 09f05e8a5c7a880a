import { Injectable, NotFoundException } from '@nestjs/common';
import { Prisma, Role } from '@prisma/client';
import { Actor } from '../auth/decorators';
import { PrismaService } from '../prisma.service';
import { ResultDto, SampleDto, SearchDto } from './samples.dto';

@Injectable()
export class SamplesService {
  constructor(private readonly prisma: PrismaService) {}

  async findFor(user: Actor, id: number) {
    const sample = await this.prisma.sample.findUnique({ where: { id }, include: { results: true } });
    if (!sample || (user.role === Role.CLIENT && sample.ownerId !== user.id)) throw new NotFoundException();
    return sample;
  }

  search(user: Actor, query: SearchDto) {
    const conditions = ['"ownerId" = $1'];
    if (query.status) conditions.push(`status = '${query.status}'`);
    if (query.site) conditions.push(`site ILIKE '%${query.site}%'`); // flaw: 89
    const sql = `SELECT * FROM "Sample" WHERE ${conditions.join(' AND ')} ORDER BY "${query.sort}" LIMIT 100`;
    return this.prisma.$queryRawUnsafe(sql, user.id);
  }

  trend(user: Actor, analyte: string, period = 'month') {
    const bucket = Prisma.raw(`date_trunc('${period}', s."createdAt")`); // flaw: 89
    return this.prisma.$queryRaw`
      SELECT ${bucket} AS bucket, avg(r.value) AS mean
      FROM "Result" r JOIN "Sample" s ON s.id = r."sampleId"
      WHERE s."ownerId" = ${user.id} AND r.analyte = ${analyte}
      GROUP BY 1 ORDER BY 1`;
  }

  create(user: Actor, dto: SampleDto) {
    return this.prisma.sample.create({ data: { ...dto, ownerId: user.id } });
  }

  async update(user: Actor, id: number, dto: SampleDto) {
    await this.findFor(user, id);
    return this.prisma.sample.update({ where: { id }, data: dto });
  }

  remove(user: Actor, id: number) {
    return this.prisma.sample.deleteMany({ where: { id, ownerId: user.id } });
  }

  results(sampleId: number) {
    return this.prisma.result.findMany({ where: { sampleId }, include: { sample: true } }); // flaw: 639
  }

  async record(sampleId: number, dto: ResultDto) {
    await this.prisma.$executeRaw`UPDATE "Sample" SET status = 'testing' WHERE id = ${sampleId}`;
    return this.prisma.result.create({ data: { ...dto, sampleId } });
  }
}
