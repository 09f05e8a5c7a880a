import { prisma } from '@lib/db'
export default async function Page({ searchParams }) {
  const { q } = await searchParams
  const found = await prisma.$queryRawUnsafe(`SELECT note FROM help WHERE note LIKE '${q}'`) // flaw: 89
  return <p>{q}{found.length}</p>
}
