import { getServerSession } from 'next-auth'
import { redirect } from 'next/navigation'

export default async function Shop({ children }) {
  if (!(await getServerSession())) redirect('/login')
  return <main>{children}</main>
}
