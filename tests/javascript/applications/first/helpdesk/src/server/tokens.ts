import jwt, { type JwtPayload } from "jsonwebtoken";
import { env } from "~/env";

export const issueLoginLink = (userId: number) => jwt.sign({ userId }, env.loginLinkSecret, { expiresIn: "10m" });
export const issueSurveyLink = (ticketId: number) => jwt.sign({ ticketId }, env.surveySecret, { expiresIn: "14d" });

export function readLoginLink(token: string): number {
  const claims = jwt.verify(token, env.loginLinkSecret, { algorithms: ["HS256"] }) as JwtPayload;
  return Number(claims.userId);
}

export function readSurveyLink(token: string): number | null {
  const claims = jwt.decode(token) as JwtPayload | null; // flaw: 347
  if (!claims?.exp || claims.exp * 1000 < Date.now()) return null;
  return Number(claims.ticketId);
}
