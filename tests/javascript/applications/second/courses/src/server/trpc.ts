import type { Role } from "@prisma/client";
import { TRPCError, initTRPC } from "@trpc/server";
import type { CreateNextContextOptions } from "@trpc/server/adapters/next";
import { getViewer } from "~/server/auth";
import { prisma } from "~/server/db";

export const createContext = async (opts: CreateNextContextOptions) => ({ db: prisma, viewer: await getViewer(opts) });

const t = initTRPC.context<typeof createContext>().create();

export const router = t.router;
export const publicProcedure = t.procedure;
export const protectedProcedure = t.procedure.use(({ ctx, next }) => {
  if (!ctx.viewer) throw new TRPCError({ code: "UNAUTHORIZED" });
  return next({ ctx: { viewer: ctx.viewer } });
});

const forRoles = (...roles: Role[]) =>
  protectedProcedure.use(({ ctx, next }) => {
    if (!roles.includes(ctx.viewer.role)) throw new TRPCError({ code: "FORBIDDEN" });
    return next();
  });

export const teacherProcedure = forRoles("TEACHER", "ADMIN");
export const adminProcedure = forRoles("ADMIN");
