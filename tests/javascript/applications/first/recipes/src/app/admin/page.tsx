import { prisma } from "@/lib/db";
import { requireAdmin } from "@/lib/session";
import { featureRecipe, removeMember } from "./actions";

export default async function AdminPage() {
  await requireAdmin();
  const members = await prisma.user.findMany({ select: { id: true, email: true } });
  return (
    <main>
      <a href="/api/admin/members">Download member list</a>
      <form action={featureRecipe}><input name="id" placeholder="Recipe id" /><button>Feature</button></form>
      {members.map((member) => (
        <form key={member.id} action={removeMember}>{member.email} <button name="id" value={member.id}>Remove</button></form>
      ))}
    </main>
  );
}
