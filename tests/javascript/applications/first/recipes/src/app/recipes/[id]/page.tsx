import { notFound } from "next/navigation";
import sanitizeHtml from "sanitize-html";
import { addComment, deleteComment, deleteRecipe } from "@/actions/recipes";
import { prisma } from "@/lib/db";
import { currentUser } from "@/lib/session";
import { escapeHtml, formatText } from "@/lib/text";
import { similarRecipes } from "@/services/search";

export default async function RecipePage({ params }: { params: Promise<{ id: string }> }) {
  const { id } = await params;
  const user = await currentUser();
  const recipe = await prisma.recipe.findUnique({
    where: { id },
    include: { comments: true, author: { select: { name: true, bio: true } } },
  });
  if (!recipe || (!recipe.published && recipe.authorId !== user?.id)) notFound();
  const similar = await similarRecipes(recipe.title, recipe.minutes * 2);
  const structured = { "@context": "https://schema.org", "@type": "Recipe", name: recipe.title };

  return (
    <article>
      <script type="application/ld+json" dangerouslySetInnerHTML={{ __html: JSON.stringify(structured) }} /> {/* flaw: 79 */}
      <h1>{recipe.title}</h1>
      <ul>{recipe.ingredients.map((line) => <li key={line}>{line}</li>)}</ul>
      <section dangerouslySetInnerHTML={{ __html: formatText(escapeHtml(recipe.method)) }} />
      <aside dangerouslySetInnerHTML={{ __html: sanitizeHtml(recipe.author.bio) }} />
      {recipe.authorId === user?.id && <form action={deleteRecipe.bind(null, recipe.id)}><button>Delete recipe</button></form>}
      {recipe.comments.map((comment) => (
        <form key={comment.id} action={deleteComment.bind(null, comment.id)}>
          <div dangerouslySetInnerHTML={{ __html: formatText(comment.body) }} /> {/* flaw: 79 */}
          {comment.authorId === user?.id && <button>Delete</button>}
        </form>
      ))}
      <form action={addComment.bind(null, recipe.id)}><textarea name="body" /><button>Comment</button></form>
      {similar.map((other) => <a key={other.id} href={`/recipes/${other.id}`}>{other.title}</a>)}
    </article>
  );
}
