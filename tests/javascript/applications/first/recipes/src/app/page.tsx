import Link from "next/link";
import { SearchSummary } from "@/components/search-summary";
import { searchSchema } from "@/lib/schemas";
import { mentions, withoutIngredients } from "@/lib/text";
import { featuredRecipes, searchRecipes } from "@/services/search";

export default async function Home({ searchParams }: { searchParams: Promise<Record<string, string>> }) {
  const query = await searchParams;
  const options = searchSchema.parse(query);
  const found = options.q ? await searchRecipes(options) : await featuredRecipes(options);
  const recipes = withoutIngredients(found, query.without?.split(",") ?? []).filter(
    (recipe) => !query.with || mentions(recipe.ingredients, query.with),
  );
  return (
    <main>
      <form><input name="q" defaultValue={options.q} /></form>
      <SearchSummary count={recipes.length} />
      {recipes.map((recipe) => <Link key={recipe.id} href={`/recipes/${recipe.id}`}>{recipe.title}</Link>)}
    </main>
  );
}
