import { z } from "zod";

export const idSchema = z.string().uuid();
export const emailSchema = z.string().email().max(200);
export const passwordSchema = z.string().min(12).max(72);
export const credentialsSchema = z.object({ email: emailSchema, password: z.string().max(72) });

export const recipeSchema = z.object({
  title: z.string().min(3).max(120),
  ingredients: z.array(z.string().max(200)).max(60),
  method: z.string().max(10_000),
  minutes: z.coerce.number().int().positive(),
  published: z.boolean().default(false),
});

export const profileSchema = z.object({ name: z.string().min(1).max(80), bio: z.string().max(2000) }).passthrough();

export const searchSchema = z.object({
  q: z.string().max(100).default(""),
  sort: z.string().max(200).default("title"),
  direction: z.enum(["asc", "desc"]).default("asc"),
  page: z.coerce.number().int().min(0).max(500).default(0),
});
export type SearchOptions = z.infer<typeof searchSchema>;
