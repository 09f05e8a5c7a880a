'use server'
import { redirect } from 'next/navigation'
import { z } from 'zod'
import { auth, prisma } from '@lib/db'

const Change = z.object({ note: z.string() })

export async function remove(id: string) { // flaw: 306
  await prisma.order.delete({ where: { id } })
}
export async function change(id: string, form: FormData) {
  const session = await auth()
  if (!session) throw new Error('Log in first.')
  const data = Change.parse(Object.fromEntries(form))
  await prisma.order.updateMany({ where: { id, userId: session.user.id }, data })
  redirect(form.get('next') as string) // flaw: 601
}
