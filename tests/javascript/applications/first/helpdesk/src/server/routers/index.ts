import { eq } from "drizzle-orm";
import { z } from "zod";
import { sessions, users } from "@db/schema";
import { issueLoginLink } from "~/server/tokens";
import { adminProcedure, protectedProcedure, router } from "~/server/trpc";
import { merge, setPath } from "~/utils/objects";
import { ticketRouter } from "./tickets";

const byUser = z.object({ userId: z.number().int() });

const preferenceRouter = router({
  set: protectedProcedure.input(z.object({ path: z.string().max(100), value: z.unknown() })).mutation(async ({ ctx, input }) => {
    const preferences = setPath(ctx.user.preferences, input.path, input.value);
    await ctx.db.update(users).set({ preferences }).where(eq(users.id, ctx.user.id));
  }),

  restore: protectedProcedure.input(z.record(z.unknown())).mutation(async ({ ctx, input }) => {
    await ctx.db.update(users).set({ preferences: merge(ctx.user.preferences, input) }).where(eq(users.id, ctx.user.id));
  }),
});

const adminRouter = router({
  users: adminProcedure.query(({ ctx }) => ctx.db.select({ id: users.id, email: users.email, role: users.role }).from(users)),

  loginLink: adminProcedure.input(byUser).mutation(({ input }) => `/api/auth/link?token=${issueLoginLink(input.userId)}`),

  setRole: protectedProcedure.input(byUser.extend({ role: z.enum(["customer", "agent", "admin"]) })).mutation(async ({ ctx, input }) => { // flaw: 862
    await ctx.db.update(users).set({ role: input.role }).where(eq(users.id, input.userId));
  }),

  endSessions: adminProcedure.input(byUser).mutation(async ({ ctx, input }) => {
    await ctx.db.delete(sessions).where(eq(sessions.userId, input.userId));
  }),
});

export const appRouter = router({ tickets: ticketRouter, preferences: preferenceRouter, admin: adminRouter });
export type AppRouter = typeof appRouter;
