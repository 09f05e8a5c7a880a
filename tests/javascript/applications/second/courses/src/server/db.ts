import { PrismaClient } from "@prisma/client";

const cache = globalThis as { prisma?: PrismaClient };
export const prisma = (cache.prisma ??= new PrismaClient());
