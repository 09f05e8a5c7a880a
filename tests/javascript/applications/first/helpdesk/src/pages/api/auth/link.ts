import type { NextApiRequest, NextApiResponse } from "next";
import { startSession } from "~/server/session";
import { readLoginLink } from "~/server/tokens";
import { page } from "~/utils/html";

const LANDINGS = ["/tickets", "/settings"];

export default async function link(req: NextApiRequest, res: NextApiResponse) {
  const { token, email, to } = req.query;
  try {
    await startSession(res, readLoginLink(String(token)));
  } catch {
    const notice = `<p>The link sent to ${email ?? "you"} has expired. Please ask for a new one.</p>`; // flaw: 79
    return res.status(401).setHeader("Content-Type", "text/html").send(page("Link expired", notice));
  }
  res.redirect(typeof to === "string" && LANDINGS.includes(to) ? to : "/tickets");
}
