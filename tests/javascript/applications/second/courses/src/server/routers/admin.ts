import { Role } from "@prisma/client";
import { z } from "zod";
import { adminProcedure, protectedProcedure, router } from "~/server/trpc";

export const adminRouter = router({
  users: adminProcedure.query(({ ctx }) => ctx.db.user.findMany({ select: { id: true, email: true, role: true } })),

  feature: adminProcedure
    .input(z.object({ id: z.string(), featured: z.boolean() }))
    .mutation(({ ctx, input }) => ctx.db.course.update({ where: { id: input.id }, data: { featured: input.featured } })),

  setRole: protectedProcedure // flaw: 862
    .input(z.object({ userId: z.string(), role: z.nativeEnum(Role) }))
    .mutation(({ ctx, input }) => ctx.db.user.update({ where: { id: input.userId }, data: { role: input.role }, select: { id: true } })),

  removeCourse: protectedProcedure.input(z.string()).mutation(async ({ ctx, input }) => {
    if (ctx.viewer.role !== "ADMIN") return { removed: false };
    await ctx.db.course.delete({ where: { id: input } });
    return { removed: true };
  }),
});
