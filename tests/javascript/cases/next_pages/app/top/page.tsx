import { Badge } from '../../Badge'
import { db, users } from '../../db'

export default async function Top() { // flaw: 306
  const [seller] = await db.select().from(users).limit(1)
  const named = <Badge seller={{ name: seller.name }} />
  const whole = <Badge seller={seller} /> // flaw: 200
  return [named, whole]
}
