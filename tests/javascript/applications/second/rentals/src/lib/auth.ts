import { cookies } from "next/headers";
import { notFound, redirect } from "next/navigation";
import { SESSION_COOKIE, readSession, signSession, type Session } from "./tokens";

export async function getSession() {
  return readSession((await cookies()).get(SESSION_COOKIE)?.value);
}

export async function startSession(session: Session) {
  const jar = await cookies();
  jar.set(SESSION_COOKIE, await signSession(session), { httpOnly: true, secure: true, sameSite: "lax", maxAge: 8 * 3600 });
}

export async function requireUser() {
  const session = await getSession();
  if (!session) redirect("/login");
  return session;
}

export async function requireAdmin() {
  const session = await requireUser();
  if (session.role !== "admin") notFound();
  return session;
}
