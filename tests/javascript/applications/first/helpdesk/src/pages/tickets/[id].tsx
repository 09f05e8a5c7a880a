import { eq } from "drizzle-orm";
import DOMPurify from "isomorphic-dompurify";
import { marked } from "marked";
import type { GetServerSidePropsContext, InferGetServerSidePropsType } from "next";
import { useRouter } from "next/router";
import { useState } from "react";
import { db } from "@db";
import { messages } from "@db/schema";
import { Message } from "~/components/Message";
import { findTicketFor } from "~/server/services/tickets";
import { getUser, isStaff } from "~/server/session";
import { api } from "~/utils/api";

export async function getServerSideProps({ req, params, resolvedUrl }: GetServerSidePropsContext) {
  const user = await getUser(req);
  if (!user) return { redirect: { destination: `/login?returnTo=${encodeURIComponent(resolvedUrl)}`, permanent: false } };
  const ticket = await findTicketFor(user, Number(params?.id));
  if (!ticket) return { notFound: true as const };
  const all = await db.select().from(messages).where(eq(messages.ticketId, ticket.id));
  const thread = all.filter((message) => isStaff(user) || !message.internal);
  return { props: { id: ticket.id, subject: ticket.subject, description: ticket.description, thread } };
}

export default function TicketPage({ id, subject, description, thread }: InferGetServerSidePropsType<typeof getServerSideProps>) {
  const router = useRouter();
  const [body, setBody] = useState("");

  async function send() {
    await api.tickets.reply.mutate({ id, body });
    await router.replace(`/tickets/${id}`);
  }

  return (
    <main>
      <h1>{subject}</h1>
      <div dangerouslySetInnerHTML={{ __html: DOMPurify.sanitize(marked.parse(description, { async: false })) }} />
      <ol>{thread.map((message) => <Message key={message.id} body={message.body} internal={message.internal} />)}</ol>
      <textarea value={body} onChange={(event) => setBody(event.target.value)} />
      <button onClick={send}>Reply</button>
    </main>
  );
}
