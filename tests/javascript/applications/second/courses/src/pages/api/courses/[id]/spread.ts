import { gradeSpread } from "@services/catalog";
import { withViewer } from "~/server/auth";
import { prisma } from "~/server/db";
import { first } from "~/utils/objects";

export default withViewer(
  async (req, res, viewer) => {
    const id = first(req.query.id);
    const teaches = await prisma.course.count({ where: { id, teacherId: viewer.id } });
    if (!teaches) return res.status(404).end();
    res.json(await gradeSpread(id, first(req.query.order)));
  },
  ["TEACHER", "ADMIN"],
);
