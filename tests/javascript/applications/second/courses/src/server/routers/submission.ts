import { TRPCError } from "@trpc/server";
import { z } from "zod";
import { finalGrade, reportGrade } from "@services/grading";
import { protectedProcedure, router, teacherProcedure } from "~/server/trpc";

export const submissionRouter = router({
  mine: protectedProcedure.query(({ ctx }) => ctx.db.submission.findMany({ where: { studentId: ctx.viewer.id } })),

  handIn: protectedProcedure.input(z.object({ courseId: z.string(), answer: z.string().max(20_000) })).mutation(async ({ ctx, input }) => {
    await ctx.db.course.findFirstOrThrow({ where: { id: input.courseId, published: true } });
    return ctx.db.submission.create({ data: { ...input, studentId: ctx.viewer.id } });
  }),

  withdraw: protectedProcedure.input(z.object({ id: z.number().int() })).mutation(async ({ ctx, input }) => {
    const submission = await ctx.db.submission.findUnique({ where: { id: input.id } });
    if (submission?.studentId !== ctx.viewer.id || submission.grade !== null) throw new TRPCError({ code: "NOT_FOUND" });
    await ctx.db.submission.delete({ where: { id: input.id } });
  }),

  grade: teacherProcedure
    .input(z.object({ id: z.number().int(), score: z.number().min(0).max(100), daysLate: z.number().min(0), feedback: z.string() }))
    .mutation(async ({ ctx, input }) => {
      const submission = await ctx.db.submission.findFirstOrThrow({
        where: { id: input.id, course: { teacherId: ctx.viewer.id } },
        include: { course: true },
      });
      const grade = finalGrade(submission.course.gradeFormula, input.score, input.daysLate);
      await reportGrade(submission.studentId, submission.courseId, grade);
      return ctx.db.submission.update({ where: { id: submission.id }, data: { grade, feedback: input.feedback } });
    }),
});
