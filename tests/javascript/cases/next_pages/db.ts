import { drizzle } from 'drizzle-orm/node-postgres'
import { integer, pgTable } from 'drizzle-orm/pg-core'

export const db = drizzle(process.env.DATABASE)
export const carts = pgTable('carts', { id: integer(), userId: integer() })
export const goods = pgTable('goods', { id: integer(), sellerId: integer() })
export const users = pgTable('users', { id: integer(), passwordHash: integer() })
