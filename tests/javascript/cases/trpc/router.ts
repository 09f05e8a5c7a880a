import { TRPCError, initTRPC } from '@trpc/server'
import { and, eq, sql } from 'drizzle-orm'
import { drizzle } from 'drizzle-orm/node-postgres'
import { pgTable, text } from 'drizzle-orm/pg-core'
import { z } from 'zod'

const db = drizzle()
const tickets = pgTable('tickets', { id: text('id'), userId: text('user_id'), title: text('title') })
const t = initTRPC.context().create()
const loggedIn = t.procedure.use(t.middleware(({ ctx, next }) => {
  if (!ctx.session?.user) throw new TRPCError({ code: 'UNAUTHORIZED' })
  return next({ ctx: { ...ctx, user: ctx.session.user } })
}))
const ById = z.object({ id: z.string() })

export const router = t.router({
  show: loggedIn.input(ById).query(({ ctx, input }) =>
    db.select().from(tickets).where(and(eq(tickets.id, input.id), eq(tickets.userId, ctx.user.id)))),
  close: loggedIn.input(ById).mutation(({ input }) => db.delete(tickets).where(eq(tickets.id, input.id))), // flaw: 639
  rename: t.procedure.input(ById.extend({ title: z.string() })).mutation(({ input }) => // flaw: 306
    db.update(tickets).set({ title: input.title }).where(eq(tickets.id, input.id))),
  byColumn: loggedIn.input(z.object({ by: z.enum(['id', 'title']) })).query(({ input }) =>
    db.execute(sql.raw(`SELECT 1 FROM help ORDER BY ${input.by}`))),
  byText: loggedIn.input(z.object({ by: z.string() })).query(({ input }) =>
    db.execute(sql.raw(`SELECT 1 FROM help ORDER BY ${input.by}`))), // flaw: 89
  byValue: loggedIn.input(ById).query(({ input }) => db.execute(sql`SELECT 1 FROM help WHERE id = ${input.id}`)),
})
