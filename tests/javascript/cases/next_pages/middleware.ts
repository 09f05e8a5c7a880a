import { NextResponse } from 'next/server'
import { getToken } from 'next-auth/jwt'

export async function middleware(req) {
  if (!(await getToken({ req }))) return NextResponse.redirect('/login')
}

export const config = { matcher: ['/a/:path*', '/b/:path*', '/c/:path*', '/d/:path*', '/e'] }
