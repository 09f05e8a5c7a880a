import { z } from "zod";
import { requireUser } from "@/lib/session";

const preview = z.object({ formula: z.string().max(200), weight: z.number().positive() });

export async function POST(request: Request) {
  await requireUser();
  const { formula, weight } = preview.parse(await request.json());
  const cost = new Function("weight", `return ${formula}`)(weight); // flaw: 94
  return Response.json({ cost });
}

export async function GET(request: Request) {
  await requireUser();
  const zip = z.string().regex(/^\d{5}$/).parse(new URL(request.url).searchParams.get("zip"));
  const res = await fetch(`https://carrier.example.com/rates/${zip}`);
  return Response.json(await res.json());
}
