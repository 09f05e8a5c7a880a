import { book } from "@/app/actions/appointments";
import { appointmentsByStatus, searchAppointments } from "@/lib/appointments";
import { requireUser } from "@/lib/guards";

export default async function Page({ searchParams }: { searchParams: Promise<{ q?: string; status?: string }> }) {
  const user = await requireUser();
  const { q, status = "BOOKED" } = await searchParams;
  const rows = q ? await searchAppointments(user.id, q) : await appointmentsByStatus(user.id, status);
  const heading = q ? `Results for <em>${q}</em>` : "Your appointments";
  return (
    <main>
      <h1 dangerouslySetInnerHTML={{ __html: heading }} /> {/* flaw: 79 */}
      <p>Status: {status}</p>
      {rows.map((row) => <a key={row.id} href={`/appointments/${row.id}`}>{row.reason}</a>)}
      <form action={book}>
        <input name="reason" required />
        <input name="at" type="datetime-local" required />
        <button>Book</button>
      </form>
    </main>
  );
}
