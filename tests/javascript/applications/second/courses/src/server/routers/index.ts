import { router } from "~/server/trpc";
import { accountRouter } from "./account";
import { adminRouter } from "./admin";
import { courseRouter } from "./course";
import { submissionRouter } from "./submission";

export const appRouter = router({ account: accountRouter, admin: adminRouter, course: courseRouter, submission: submissionRouter });
export type AppRouter = typeof appRouter;
