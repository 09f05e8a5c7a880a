import bcrypt from "bcryptjs";
import { z } from "zod";
import { protectedProcedure, publicProcedure, router } from "~/server/trpc";
import { mergeDeep } from "~/utils/objects";

const FULL_NAME = /^([A-Za-zÀ-ÿ'-]+\s?)+$/; // flaw: 1333
const LOCALE = /^[a-z]{2}(-[A-Z]{2})?$/;

export const accountRouter = router({
  register: publicProcedure
    .input(z.object({ email: z.string().email(), name: z.string().regex(FULL_NAME), locale: z.string().regex(LOCALE), password: z.string().min(12).max(72) }))
    .mutation(async ({ ctx, input: { password, locale, ...profile } }) => {
      const passwordHash = await bcrypt.hash(password, 12);
      return ctx.db.user.create({ data: { ...profile, passwordHash, preferences: { locale } }, select: { id: true } });
    }),

  updateProfile: protectedProcedure
    .input(z.object({ name: z.string().min(1).max(80), bio: z.string().max(2000) }).partial())
    .mutation(({ ctx, input }) => ctx.db.user.update({ where: { id: ctx.viewer.id }, data: input, select: { name: true, bio: true } })),

  savePreferences: protectedProcedure.input(z.record(z.any())).mutation(async ({ ctx, input }) => {
    const user = await ctx.db.user.findUniqueOrThrow({ where: { id: ctx.viewer.id } });
    const preferences = mergeDeep(user.preferences as Record<string, any>, input);
    await ctx.db.user.update({ where: { id: user.id }, data: { preferences } });
    return preferences;
  }),
});
