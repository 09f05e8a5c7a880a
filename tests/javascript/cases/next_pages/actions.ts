'use server'
import { and, eq } from 'drizzle-orm'
import { jwtVerify } from 'jose'
import { cookies } from 'next/headers'
import { redirect } from 'next/navigation'
import { db, goods } from './db'

async function seller() {
  const proof = (await cookies()).get('proof')
  if (!proof) redirect('/login')
  const { payload } = await jwtVerify(proof.value, process.env.KEY)
  if (!payload) redirect('/login')
  return { sellerId: payload.sub }
}

export async function withdraw(id) {
  const { sellerId } = await seller()
  const own = await db.query.goods.findFirst({ where: and(eq(goods.id, id), eq(goods.sellerId, sellerId)) })
  if (own) await db.delete(goods).where(eq(goods.id, id))
}

export async function reprice(id, cents) {
  await seller()
  await db.update(goods).set({ cents }).where(eq(goods.id, id)) // flaw: 639
}
