import { auth, prisma } from '@lib/db'
export async function GET(request: Request, { params }) {
  const session = await auth()
  return Response.json(await prisma.order.findFirst({ where: { id: params.id, userId: session.user.id } }))
}
export async function DELETE(_: Request, context: { params: Promise<{ id: string }> }) {
  const { id } = await context.params
  await prisma.order.delete({ where: { id } }) // flaw: 639
}
