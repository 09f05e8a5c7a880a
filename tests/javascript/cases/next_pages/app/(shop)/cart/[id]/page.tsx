import { eq } from 'drizzle-orm'
import { carts, db } from '../../../../db'

export default async function Cart({ params }) {
  const cart = await db.query.carts.findFirst({ where: eq(carts.id, params.id) }) // flaw: 639
  return <p>{cart.total}</p>
}
