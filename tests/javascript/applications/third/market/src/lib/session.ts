import { eq } from "drizzle-orm";
import jwt from "jsonwebtoken";
import { cookies } from "next/headers";
import { redirect } from "next/navigation";
import { db, users } from "@/db";

const SECRET = process.env.SESSION_SECRET ?? "market-session-secret"; // flaw: 798

export async function startSession(userId: number) {
  const token = jwt.sign({ uid: userId }, SECRET, { expiresIn: "8h" });
  (await cookies()).set("session", token, { httpOnly: true, secure: true, sameSite: "strict", path: "/" });
}

export async function currentUser() {
  const token = (await cookies()).get("session")?.value;
  if (!token) return null;
  try {
    const { uid } = jwt.verify(token, SECRET, { algorithms: ["HS256"] }) as { uid: number };
    const [user] = await db.select().from(users).where(eq(users.id, uid));
    return user && !user.suspended ? user : null;
  } catch {
    return null;
  }
}

export async function requireUser() {
  return (await currentUser()) ?? redirect("/login");
}
