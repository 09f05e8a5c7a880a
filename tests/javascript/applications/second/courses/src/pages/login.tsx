import type { GetServerSideProps } from "next";
import { signIn } from "next-auth/react";
import type { FormEvent } from "react";
import { getViewer } from "~/server/auth";
import { first } from "~/utils/objects";

export const getServerSideProps: GetServerSideProps = async (context) => {
  const returnTo = first(context.query.returnTo) || "/";
  if (await getViewer(context)) {
    return { redirect: { destination: returnTo, permanent: false } }; // flaw: 601
  }
  return { props: { returnTo } };
};

export default function LoginPage({ returnTo }: { returnTo: string }) {
  function submit(event: FormEvent<HTMLFormElement>) {
    event.preventDefault();
    const form = new FormData(event.currentTarget);
    void signIn("credentials", { email: form.get("email"), password: form.get("password"), callbackUrl: returnTo });
  }
  return (
    <form method="post" onSubmit={submit}>
      <input type="email" name="email" /><input type="password" name="password" /><button>Sign in</button>
    </form>
  );
}
