"use client";

import { useRouter } from "next/navigation";

export function SellerCard({ seller }: { seller: { id: number; displayName: string } }) {
  const router = useRouter();
  return <button onClick={() => router.push(`/api/listings?seller=${seller.id}`)}>More from {seller.displayName}</button>;
}
