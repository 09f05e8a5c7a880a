import fs from "node:fs/promises";
import path from "node:path";
import { z } from "zod";
import { env } from "~/env";
import { findTicketFor } from "~/server/services/tickets";
import { withUser } from "~/server/session";

const uploadSchema = z.object({ filename: z.string().min(1).max(200), content: z.string().base64() });

export default withUser(async (req, res, user) => {
  const ticket = await findTicketFor(user, Number(req.query.id));
  if (!ticket) return res.status(404).end();
  const folder = path.join(env.storageDir, "attachments", String(ticket.id));

  switch (req.method) {
    case "GET": {
      const bytes = await fs.readFile(path.join(folder, path.basename(String(req.query.name)))).catch(() => null);
      if (!bytes) return res.status(404).end();
      res.setHeader("Content-Type", "application/octet-stream");
      res.setHeader("Content-Disposition", "attachment");
      return res.send(bytes);
    }
    case "POST": {
      const { filename, content } = uploadSchema.parse(req.body);
      const cleaned = filename.replace(/\.\.\//g, "");
      await fs.mkdir(folder, { recursive: true });
      await fs.writeFile(path.join(folder, cleaned), Buffer.from(content, "base64")); // flaw: 22
      return res.status(201).json({ name: cleaned });
    }
    default:
      return res.status(405).end();
  }
});
