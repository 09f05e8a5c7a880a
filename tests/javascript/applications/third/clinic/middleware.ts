import { NextResponse } from "next/server";
import { auth } from "@/auth";

export default auth((req) => {
  if (!req.auth?.user) return NextResponse.redirect(new URL("/api/auth/signin", req.url));
  if (req.nextUrl.pathname.startsWith("/api/staff") && req.auth.user.role === "PATIENT") {
    return NextResponse.json({ error: "Forbidden" }, { status: 403 });
  }
});

export const config = { runtime: "nodejs", matcher: ["/appointments/:path*", "/api/staff/:path*"] };
