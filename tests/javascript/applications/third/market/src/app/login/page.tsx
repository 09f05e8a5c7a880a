"use client";

import { use } from "react";
import { login } from "@/app/actions";

export default function LoginPage({ searchParams }: { searchParams: Promise<{ next?: string }> }) {
  const { next } = use(searchParams);
  return (
    <form action={login}>
      <input type="hidden" name="next" value={next ?? "/"} />
      <input type="email" name="email" required />
      <input type="password" name="password" required />
      <button>Sign in</button>
    </form>
  );
}
