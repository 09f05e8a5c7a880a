"use client";

import { useSearchParams } from "next/navigation";
import { useEffect, useRef } from "react";

export function Notice() {
  const params = useSearchParams();
  const greeting = useRef<HTMLParagraphElement>(null);
  const offer = useRef<HTMLParagraphElement>(null);

  useEffect(() => {
    const friend = params.get("invitedBy");
    const coupon = params.get("coupon");
    if (friend && greeting.current) greeting.current.textContent = `${friend} thinks you will like it here.`;
    if (coupon && offer.current) offer.current.innerHTML = `Use <strong>${coupon}</strong> at checkout.`; // flaw: 79
  }, [params]);

  return <aside><p ref={greeting} /><p ref={offer} /></aside>;
}
