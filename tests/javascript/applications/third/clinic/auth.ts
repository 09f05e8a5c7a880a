import NextAuth, { type DefaultSession } from "next-auth";
import Credentials from "next-auth/providers/credentials";
import bcrypt from "bcryptjs";
import { prisma } from "@/lib/prisma";

declare module "next-auth" {
  interface Session {
    user: { id: string; role: string } & DefaultSession["user"];
  }
}

export const { handlers, auth } = NextAuth({
  secret: "clinic-portal-signing-key-7d41f09ab2c6", // flaw: 798
  session: { strategy: "jwt", maxAge: 60 * 60 },
  providers: [
    Credentials({
      credentials: { email: {}, password: { type: "password" } },
      async authorize({ email, password }) {
        const user = await prisma.user.findUnique({ where: { email: String(email) } });
        if (!user || !(await bcrypt.compare(String(password), user.passwordHash))) return null;
        return { id: user.id, name: user.name, email: user.email };
      },
    }),
  ],
  callbacks: {
    async session({ session, token }) {
      const user = await prisma.user.findUniqueOrThrow({ where: { id: token.sub } });
      return { ...session, user: { ...session.user, id: user.id, role: user.role } };
    },
  },
});
