import { forgotPassword, login, resetPassword } from "@/actions/auth";

export default async function LoginPage({ searchParams }: { searchParams: Promise<{ next?: string; token?: string }> }) {
  const { next = "/account", token = "" } = await searchParams;
  return (
    <form action={token ? resetPassword : login}>
      <input type="hidden" name="next" value={next} /><input type="hidden" name="token" value={token} />
      {!token && <input type="email" name="email" />}
      <input type="password" name="password" />
      <button>Continue</button><button formAction={forgotPassword}>Email me a link</button>
    </form>
  );
}
