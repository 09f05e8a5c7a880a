import { volumeReport } from "~/server/services/tickets";
import { withUser } from "~/server/session";

export default withUser(
  async (req, res) => {
    const { period = "day", status, since, keyword } = req.query as Record<string, string | undefined>;
    res.json(await volumeReport({ period, status, since, keyword }));
  },
  ["agent", "admin"],
);
