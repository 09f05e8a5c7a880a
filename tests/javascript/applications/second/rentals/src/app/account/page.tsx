import { eq } from "drizzle-orm";
import { bookings, db } from "@db";
import { cancelBooking, moveBooking, updateProfile } from "@/actions/account";
import { requireUser } from "@/lib/auth";
import { signFeedToken } from "@/lib/tokens";

export default async function AccountPage() {
  const { userId } = await requireUser();
  const trips = await db.select().from(bookings).where(eq(bookings.guestId, userId));
  return (
    <main>
      <form action={updateProfile}><input name="name" /><input name="phone" /><button>Save</button></form>
      <a href={`/api/feed?token=${await signFeedToken(userId)}`}>Feed of stays at your homes</a>
      {trips.map((trip) => (
        <form key={trip.id} action={moveBooking.bind(null, trip.id)}>
          <input type="date" name="checkIn" defaultValue={trip.checkIn} />
          <button>Move</button><button formAction={cancelBooking.bind(null, trip.id)}>Cancel</button>
        </form>
      ))}
    </main>
  );
}
