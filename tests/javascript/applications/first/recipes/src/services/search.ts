import { Prisma } from "@prisma/client";
import { prisma } from "@/lib/db";
import type { SearchOptions } from "@/lib/schemas";

type Row = { id: string; title: string; minutes: number; ingredients: string[] };
const PAGE_SIZE = 24;

export function searchRecipes({ q, sort, direction, page }: SearchOptions) {
  const order = `ORDER BY "${sort}" ${direction}`; // flaw: 89
  return prisma.$queryRawUnsafe<Row[]>(
    `SELECT id, title, minutes, ingredients FROM "Recipe" WHERE published AND title ILIKE $1 ${order} LIMIT ${PAGE_SIZE} OFFSET $2`,
    `%${q}%`,
    page * PAGE_SIZE,
  );
}

export function featuredRecipes({ direction, page }: SearchOptions) {
  return prisma.$queryRawUnsafe<Row[]>(
    `SELECT id, title, minutes, ingredients FROM "Recipe" WHERE published AND featured
     ORDER BY "createdAt" ${direction} LIMIT ${PAGE_SIZE} OFFSET ${page * PAGE_SIZE}`,
  );
}

export function similarRecipes(title: string, maxMinutes?: number) {
  const quick = maxMinutes ? Prisma.sql`AND minutes <= ${maxMinutes}` : Prisma.empty;
  return prisma.$queryRaw<Row[]>`
    SELECT id, title, minutes, ingredients FROM "Recipe"
    WHERE published AND similarity(title, ${title}) > 0.3 ${quick} LIMIT 5`;
}
