import { TRPCError } from "@trpc/server";
import { and, eq, sql } from "drizzle-orm";
import { z } from "zod";
import { messages, tickets } from "@db/schema";
import { expandMacro, expandSubject } from "~/server/services/macros";
import { findTicketFor } from "~/server/services/tickets";
import { issueSurveyLink, readSurveyLink } from "~/server/tokens";
import { protectedProcedure, publicProcedure, router, staffProcedure } from "~/server/trpc";

const byId = z.object({ id: z.number().int() });

export const ticketRouter = router({
  list: protectedProcedure
    .input(z.object({ search: z.string().default(""), orderBy: z.string().default("created_at") }))
    .query(({ ctx, input }) =>
      ctx.db
        .select()
        .from(tickets)
        .where(and(eq(tickets.requesterId, ctx.user.id), sql`${tickets.subject} ILIKE ${`%${input.search}%`}`))
        .orderBy(sql.raw(input.orderBy)), // flaw: 89
    ),

  queue: staffProcedure
    .input(z.object({ status: z.string(), orderBy: z.enum(["created_at", "subject"]) }))
    .query(({ ctx, input }) => ctx.db.select().from(tickets).where(eq(tickets.status, input.status)).orderBy(sql.raw(input.orderBy))),

  create: protectedProcedure
    .input(z.object({ subject: z.string().min(3).max(200), description: z.string().max(20_000) }))
    .mutation(({ ctx, input }) => ctx.db.insert(tickets).values({ ...input, requesterId: ctx.user.id }).returning()),

  reply: protectedProcedure.input(byId.extend({ body: z.string().max(20_000) })).mutation(async ({ ctx, input }) => {
    const ticket = await findTicketFor(ctx.user, input.id);
    if (!ticket) throw new TRPCError({ code: "NOT_FOUND" });
    await ctx.db.insert(messages).values({ ticketId: ticket.id, authorId: ctx.user.id, body: input.body });
  }),

  close: protectedProcedure.input(byId).mutation(async ({ ctx, input }) => {
    const [ticket] = await ctx.db
      .update(tickets)
      .set({ status: "closed" })
      .where(and(eq(tickets.id, input.id), eq(tickets.requesterId, ctx.user.id)))
      .returning();
    if (!ticket) throw new TRPCError({ code: "NOT_FOUND" });
    return { survey: issueSurveyLink(ticket.id) };
  }),

  reopen: protectedProcedure.input(byId).mutation(async ({ ctx, input }) => {
    const [ticket] = await ctx.db.update(tickets).set({ status: "open" }).where(eq(tickets.id, input.id)).returning(); // flaw: 639
    return ticket;
  }),

  previewMacro: staffProcedure.input(byId.extend({ subject: z.string(), body: z.string() })).mutation(async ({ ctx, input }) => {
    const ticket = await findTicketFor(ctx.user, input.id);
    if (!ticket) throw new TRPCError({ code: "NOT_FOUND" });
    return { subject: expandSubject(input.subject, ticket), body: expandMacro(input.body, ticket) };
  }),

  rate: publicProcedure.input(z.object({ token: z.string(), rating: z.number().int().min(1).max(5) })).mutation(async ({ ctx, input }) => {
    const ticketId = readSurveyLink(input.token);
    if (!ticketId) throw new TRPCError({ code: "UNAUTHORIZED" });
    await ctx.db.update(tickets).set({ rating: input.rating }).where(eq(tickets.id, ticketId));
  }),
});
