import type { GetServerSideProps } from "next";
import { useRouter } from "next/router";
import { TeacherCard } from "~/components/TeacherCard";
import { prisma } from "~/server/db";
import { article } from "~/utils/html";
import { first } from "~/utils/objects";

type Props = { title: string; syllabusHtml: string; teacher: { name: string; bio: string } };

export const getServerSideProps: GetServerSideProps<Props> = async ({ params }) => {
  const course = await prisma.course.findFirst({
    where: { id: first(params?.id), published: true },
    include: { teacher: { select: { name: true, bio: true } } },
  });
  if (!course) return { notFound: true };
  return { props: { title: course.title, syllabusHtml: article(course.syllabus), teacher: course.teacher } };
};

export default function CoursePage({ title, syllabusHtml, teacher }: Props) {
  const router = useRouter();
  return (
    <main>
      <button onClick={() => router.push(`/?q=${encodeURIComponent(first(router.query.q))}`)}>Back to results</button>
      <h1>{title}</h1>
      <article dangerouslySetInnerHTML={{ __html: syllabusHtml }} />
      <TeacherCard {...teacher} />
    </main>
  );
}
