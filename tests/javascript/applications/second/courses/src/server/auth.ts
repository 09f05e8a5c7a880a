import type { Role } from "@prisma/client";
import bcrypt from "bcryptjs";
import type { GetServerSidePropsContext, NextApiRequest, NextApiResponse } from "next";
import { getServerSession, type NextAuthOptions } from "next-auth";
import Credentials from "next-auth/providers/credentials";
import { prisma } from "~/server/db";

export type Viewer = { id: string; name: string; role: Role };

declare module "next-auth" {
  interface Session { user: Viewer }
  interface User { role: Role }
}

export const authOptions: NextAuthOptions = {
  secret: process.env.NEXTAUTH_SECRET,
  session: { strategy: "jwt", maxAge: 8 * 3600 },
  providers: [
    Credentials({
      credentials: { email: { type: "email" }, password: { type: "password" } },
      async authorize(credentials) {
        if (typeof credentials?.email !== "string" || typeof credentials.password !== "string") return null;
        const user = await prisma.user.findUnique({ where: { email: credentials.email } });
        if (!user || !(await bcrypt.compare(credentials.password, user.passwordHash))) return null;
        return { id: user.id, name: user.name, role: user.role };
      },
    }),
  ],
  callbacks: {
    jwt({ token, user, trigger, session }) {
      if (user) token.role = user.role;
      if (trigger === "update") return { ...token, ...session.user }; // flaw: 915
      return token;
    },
    session: ({ session, token }) => ({ ...session, user: { id: token.sub!, name: token.name ?? "", role: token.role as Role } }),
    redirect({ url, baseUrl }) {
      const target = new URL(url, baseUrl);
      return target.origin === new URL(baseUrl).origin ? target.href : baseUrl;
    },
  },
};

export async function getViewer({ req, res }: Pick<GetServerSidePropsContext, "req" | "res">) {
  return (await getServerSession(req, res, authOptions))?.user ?? null;
}

export function withViewer(handler: (req: NextApiRequest, res: NextApiResponse, viewer: Viewer) => unknown, roles?: Role[]) {
  return async (req: NextApiRequest, res: NextApiResponse) => {
    const viewer = await getViewer({ req, res });
    if (!viewer) return res.status(401).json({ error: "Sign in first" });
    if (roles && !roles.includes(viewer.role)) return res.status(403).json({ error: "Not allowed" });
    return handler(req, res, viewer);
  };
}
