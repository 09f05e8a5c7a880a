import { PrismaClient } from '@prisma/client'
import NextAuth from 'next-auth'
const shared = globalThis as unknown as { prisma?: PrismaClient }
export const prisma = shared.prisma ?? new PrismaClient()
export const { auth } = NextAuth({})
