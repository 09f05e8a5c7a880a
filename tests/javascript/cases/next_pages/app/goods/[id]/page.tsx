import { eq } from 'drizzle-orm'
import { withdraw } from '../../../actions'
import { db, goods } from '../../../db'

export default async function Good({ params }) {
  const good = await db.query.goods.findFirst({ where: eq(goods.id, params.id) })
  return <form action={withdraw.bind(null, good.id)}>{good.title}</form>
}
