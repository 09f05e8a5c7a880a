import { z } from "zod";
import { MaterialStore, syllabusDocument } from "@services/materials";
import { withViewer } from "~/server/auth";
import { prisma } from "~/server/db";
import { first } from "~/utils/objects";

const upload = z.object({ name: z.string().endsWith(".pdf"), content: z.string().base64() });

export default withViewer(async (req, res, viewer) => {
  const course = await prisma.course.findFirst({
    where: { id: first(req.query.id), OR: [{ published: true }, { teacherId: viewer.id }] },
  });
  if (!course) return res.status(404).end();
  const store = new MaterialStore(course);

  if (req.method === "POST") {
    if (course.teacherId !== viewer.id) return res.status(403).end();
    const { name, content } = upload.parse(req.body);
    await store.save(name, Buffer.from(content, "base64"));
    return res.status(201).json({ name });
  }

  res.setHeader("Content-Type", "application/octet-stream");
  res.setHeader("Content-Disposition", "attachment");
  switch (req.query.as) {
    case "zip":
      return void store.archive(first(req.query.match) || "*.pdf").pipe(res);
    case "syllabus":
      return void syllabusDocument(course).pipe(res);
    default: {
      const stream = await store.open(first(req.query.name));
      return void (stream ? stream.pipe(res) : res.status(404).end());
    }
  }
});
