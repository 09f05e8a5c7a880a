import type { GetServerSideProps } from "next";
import { useRouter } from "next/router";
import { useState, type FormEvent } from "react";
import { getUser } from "~/server/session";

export const getServerSideProps: GetServerSideProps = async ({ req, query }) => {
  if (!(await getUser(req))) return { props: {} };
  const returnTo = typeof query.returnTo === "string" ? query.returnTo : "/tickets";
  return { redirect: { destination: returnTo, permanent: false } }; // flaw: 601
};

export default function LoginPage() {
  const router = useRouter();
  const [failed, setFailed] = useState(false);

  async function submit(event: FormEvent<HTMLFormElement>) {
    event.preventDefault();
    const body = JSON.stringify(Object.fromEntries(new FormData(event.currentTarget)));
    const response = await fetch("/api/auth/login", { method: "POST", headers: { "Content-Type": "application/json" }, body });
    if (response.ok) router.reload();
    else setFailed(true);
  }

  return (
    <form method="post" onSubmit={submit}>
      <input name="email" type="email" defaultValue={router.query.email} />
      <input name="password" type="password" />
      {failed && <p role="alert">Wrong email or password</p>}
      <button>Sign in</button>
    </form>
  );
}
