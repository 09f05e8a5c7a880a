import type { GetServerSidePropsContext, InferGetServerSidePropsType } from "next";
import { getViewer } from "~/server/auth";
import { prisma } from "~/server/db";
import { article } from "~/utils/html";

export async function getServerSideProps(context: GetServerSidePropsContext) {
  const viewer = await getViewer(context);
  if (!viewer) {
    return { redirect: { destination: `/login?returnTo=${encodeURIComponent(context.resolvedUrl)}`, permanent: false } };
  }
  const submission = await prisma.submission.findUnique({ where: { id: Number(context.params?.id) } }); // flaw: 639
  if (!submission) return { notFound: true as const };
  return { props: { submission } };
}

export default function SubmissionPage({ submission }: InferGetServerSidePropsType<typeof getServerSideProps>) {
  return (
    <main>
      <h1>Grade: {submission.grade ?? "pending"}</h1>
      <pre>{submission.answer}</pre>
      <section dangerouslySetInnerHTML={{ __html: article(submission.feedback ?? "") }} />
    </main>
  );
}
