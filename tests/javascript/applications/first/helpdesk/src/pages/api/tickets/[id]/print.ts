import { findTicketFor } from "~/server/services/tickets";
import { withUser } from "~/server/session";
import { escapeHtml, page } from "~/utils/html";

export default withUser(async (req, res, user) => {
  const ticket = await findTicketFor(user, Number(req.query.id));
  if (!ticket) return res.status(404).end();
  res.setHeader("Content-Type", "text/html; charset=utf-8");
  res.send(page(ticket.subject, `<h1>#${ticket.id} ${escapeHtml(ticket.subject)}</h1><pre>${escapeHtml(ticket.description)}</pre>`));
});
