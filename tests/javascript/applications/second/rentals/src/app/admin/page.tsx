import { eq } from "drizzle-orm";
import { bookings, db } from "@db";
import { approveRefund, reinstateBooking } from "@/actions/admin";
import { requireAdmin } from "@/lib/auth";
import { money } from "@/lib/text";

export default async function AdminPage() {
  await requireAdmin();
  const cancelled = await db.select().from(bookings).where(eq(bookings.status, "cancelled"));
  return cancelled.map((booking) => (
    <form key={booking.id} action={approveRefund.bind(null, booking.id)}>
      <button>Refund {money(booking.totalCents)}</button>
      <button formAction={reinstateBooking.bind(null, booking.id)}>Reinstate</button>
    </form>
  ));
}
