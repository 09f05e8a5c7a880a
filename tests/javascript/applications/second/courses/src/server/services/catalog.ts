import { prisma } from "~/server/db";

type Hit = { id: string; title: string; teacher: string };

export function searchCatalog(filter: { term: string; teacher?: string; limit: number }) {
  let query = `SELECT c.id, c.title, u.name AS teacher FROM "Course" c JOIN "User" u ON u.id = c."teacherId"`;
  query += " WHERE c.published AND c.title ILIKE $1";
  if (filter.teacher) {
    query += ` AND u.name = '${filter.teacher}'`; // flaw: 89
  }
  query += ` ORDER BY c.featured DESC, c.title LIMIT ${filter.limit}`;
  return prisma.$queryRawUnsafe<Hit[]>(query, `%${filter.term}%`);
}

export function topTeachers(topic: string) {
  return prisma.$queryRaw<{ name: string; courses: number }[]>`
    SELECT u.name, count(*)::int AS courses FROM "Course" c JOIN "User" u ON u.id = c."teacherId"
    WHERE c.published AND c.title ILIKE ${`%${topic}%`} GROUP BY u.id ORDER BY 2 DESC LIMIT 10`;
}

export function gradeSpread(courseId: string, order: string) {
  const direction = order === "desc" ? "DESC" : "ASC";
  return prisma.$queryRawUnsafe(
    `SELECT floor(grade / 10) AS band, count(*)::int FROM "Submission" WHERE "courseId" = $1 GROUP BY 1 ORDER BY 1 ${direction}`,
    courseId,
  );
}
