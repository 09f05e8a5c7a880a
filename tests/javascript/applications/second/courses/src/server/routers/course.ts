import { z } from "zod";
import { searchCatalog, topTeachers } from "@services/catalog";
import { linkTitle, videoDetails } from "@services/links";
import { publicProcedure, router, teacherProcedure } from "~/server/trpc";

const fields = z.object({ title: z.string().min(3).max(120), syllabus: z.string(), gradeFormula: z.string().max(200), published: z.boolean() });

export const courseRouter = router({
  search: publicProcedure
    .input(z.object({ term: z.string().max(100), teacher: z.string().optional(), limit: z.number().int().min(1).max(50).default(20) }))
    .query(({ input }) => searchCatalog(input)),

  topTeachers: publicProcedure.input(z.string().max(100)).query(({ input }) => topTeachers(input)),

  create: teacherProcedure.input(fields).mutation(({ ctx, input }) => ctx.db.course.create({ data: { ...input, teacherId: ctx.viewer.id } })),

  update: teacherProcedure
    .input(z.object({ id: z.string(), changes: fields.partial().passthrough() }))
    .mutation(({ ctx, input }) =>
      ctx.db.course.update({
        where: { id: input.id, teacherId: ctx.viewer.id },
        data: input.changes, // flaw: 915
      }),
    ),

  previewReading: teacherProcedure.input(z.string().url()).query(({ input }) => linkTitle(input)),
  previewVideo: teacherProcedure.input(z.string().url()).query(({ input }) => videoDetails(input)),
});
