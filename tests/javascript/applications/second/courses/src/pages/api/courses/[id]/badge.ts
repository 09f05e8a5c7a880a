import type { NextApiRequest, NextApiResponse } from "next";
import { prisma } from "~/server/db";
import { escapeHtml, htmlPage } from "~/utils/html";
import { first } from "~/utils/objects";

export default async function handler(req: NextApiRequest, res: NextApiResponse) {
  const id = first(req.query.id);
  const course = await prisma.course.findFirst({ where: { id, published: true }, select: { title: true } });
  res.setHeader("Content-Type", "text/html; charset=utf-8");
  if (!course) return res.status(404).send(htmlPage("Not found", `<p>No course ${escapeHtml(id)}</p>`));

  const { label = "Join the course", theme = "light" } = req.query;
  const body = [
    `<div class="badge badge-${theme}">`, // flaw: 79
    `<h2>${escapeHtml(course.title)}</h2>`,
    `<a href="/courses/${escapeHtml(encodeURIComponent(id))}" target="_top">${escapeHtml(first(label))}</a>`,
    "</div>",
  ];
  res.send(htmlPage(course.title, body.join("")));
}
