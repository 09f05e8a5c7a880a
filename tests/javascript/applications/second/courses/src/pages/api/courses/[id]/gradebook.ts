import type { NextApiRequest, NextApiResponse } from "next";
import { prisma } from "~/server/db";
import { first } from "~/utils/objects";

export default async function handler(req: NextApiRequest, res: NextApiResponse) { // flaw: 306
  if (req.method !== "GET") return res.status(405).end();
  const rows = await prisma.submission.findMany({
    where: { courseId: first(req.query.id) },
    select: { grade: true, feedback: true, student: { select: { name: true, email: true } } },
  });
  res.json(rows);
}
