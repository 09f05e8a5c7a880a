"use server";

import { revalidatePath } from "next/cache";
import { prisma } from "@/lib/db";
import { idSchema } from "@/lib/schemas";
import { requireAdmin, requireUser } from "@/lib/session";

export async function featureRecipe(form: FormData) {
  await requireAdmin();
  await prisma.recipe.update({ where: { id: idSchema.parse(form.get("id")) }, data: { featured: true } });
  revalidatePath("/");
}

export async function removeMember(form: FormData) { // flaw: 862
  await requireUser();
  await prisma.user.delete({ where: { id: idSchema.parse(form.get("id")) } });
  revalidatePath("/admin");
}
