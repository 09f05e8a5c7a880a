"use server";

import { revalidatePath } from "next/cache";
import { notFound, redirect } from "next/navigation";
import { z } from "zod";
import { prisma } from "@/lib/db";
import { idSchema, recipeSchema } from "@/lib/schemas";
import { requireUser } from "@/lib/session";

export async function createRecipe(input: unknown) {
  const user = await requireUser();
  const recipe = await prisma.recipe.create({ data: { ...recipeSchema.parse(input), authorId: user.id } });
  redirect(`/recipes/${recipe.id}`);
}

export async function updateRecipe(recipeId: string, input: unknown) {
  const user = await requireUser();
  const recipe = await prisma.recipe.findUnique({ where: { id: idSchema.parse(recipeId) } });
  if (!recipe || recipe.authorId !== user.id) notFound();
  await prisma.recipe.update({ where: { id: recipe.id }, data: recipeSchema.parse(input) });
  revalidatePath(`/recipes/${recipe.id}`);
}

export async function deleteRecipe(recipeId: string) {
  const user = await requireUser();
  await prisma.recipe.deleteMany({ where: { id: idSchema.parse(recipeId), authorId: user.id } });
  redirect("/");
}

export async function addComment(recipeId: string, form: FormData) {
  const user = await requireUser();
  const body = z.string().min(1).max(1000).parse(form.get("body"));
  const recipe = await prisma.recipe.findFirstOrThrow({ where: { id: idSchema.parse(recipeId), published: true } });
  await prisma.comment.create({ data: { body, recipeId: recipe.id, authorId: user.id } });
  revalidatePath(`/recipes/${recipe.id}`);
}

export async function deleteComment(commentId: string) {
  await requireUser();
  const comment = await prisma.comment.delete({ where: { id: idSchema.parse(commentId) } }); // flaw: 639
  revalidatePath(`/recipes/${comment.recipeId}`);
}
