import { finishReset, logIn, requestReset } from "@/actions/account";

export default async function LoginPage({ searchParams }: { searchParams: Promise<{ next?: string; token?: string }> }) {
  const { next = "/", token } = await searchParams;
  return (
    <form action={token ? finishReset : logIn}>
      <input type="hidden" name="next" value={next} />
      {token ? <input type="hidden" name="token" value={token} /> : <input type="email" name="email" />}
      <input type="password" name="password" />
      <button>Continue</button>
      <button formAction={requestReset}>Forgot password</button>
    </form>
  );
}
