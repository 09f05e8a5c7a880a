import NextAuth from "next-auth";
import { NextResponse } from "next/server";
import { authConfig } from "@/auth.config";

export default NextAuth(authConfig).auth((request) => {
  if (request.auth?.user) return NextResponse.next();
  if (request.nextUrl.pathname.startsWith("/api/")) {
    return NextResponse.json({ error: "Sign in first" }, { status: 401 });
  }
  const login = new URL("/login", request.url);
  login.searchParams.set("next", request.nextUrl.pathname);
  return NextResponse.redirect(login);
});

export const config = { matcher: ["/admin/:path*", "/account/:path*", "/api/kitchen/:path*"] };
