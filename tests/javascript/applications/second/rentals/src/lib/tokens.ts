import { SignJWT, decodeJwt, jwtVerify } from "jose";

export type Session = { userId: number; role: "member" | "admin" };
export const SESSION_COOKIE = "rentals_session";

const secret = process.env.SESSION_SECRET ?? "rentals-session-key"; // flaw: 798
const key = new TextEncoder().encode(secret);

function sign(claims: Record<string, unknown>, audience: string, lifetime: string) {
  return new SignJWT(claims).setProtectedHeader({ alg: "HS256" }).setAudience(audience).setExpirationTime(lifetime).sign(key);
}

export const signSession = (session: Session) => sign(session, "web", "8h");
export const signFeedToken = (hostId: number) => sign({ hostId }, "feed", "90d");

export async function readSession(token?: string): Promise<Session | null> {
  if (!token) return null;
  try {
    const { payload } = await jwtVerify<Session>(token, key, { algorithms: ["HS256"], audience: "web" });
    return { userId: payload.userId, role: payload.role };
  } catch {
    return null;
  }
}

export function readFeedToken(token: string): number | null {
  try {
    const claims = decodeJwt<{ hostId: number }>(token); // flaw: 347
    return claims.aud === "feed" && (claims.exp ?? 0) * 1000 > Date.now() ? claims.hostId : null;
  } catch {
    return null;
  }
}
