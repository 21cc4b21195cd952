// A worker's `question` shows as OpenCode's own dialog. A message sent to its goal answers it too.
import { type Runtime, topRunId } from "@dogged/core";
import { z } from "zod";
import type { Host } from "../host/client.js";
import type { Question } from "../host/shapes.js";
import type { Assignment } from "./worker-session.js";

export interface Unread {
  readonly id: number;
  readonly text: string;
}

const inboxSchema = z.object({ inbox: z.array(z.object({ id: z.number(), text: z.string() })) });

/** The user's messages that no turn has had yet. Only a goal that is a run of its own takes any. */
export async function unreadMessages(runtime: Runtime, run: string): Promise<Unread[]> {
  if (topRunId(run) !== run) return [];
  return inboxSchema.safeParse((await runtime.state(run)).data).data?.inbox ?? [];
}

/** Passes on what the user sends while a question is open. */
export class Answerer {
  /** The latest message that is no answer to a question: it was there before. */
  readonly #before = new Map<string, number>();

  constructor(
    private readonly host: Host,
    private readonly assignment: Assignment,
    private readonly unread: (run: string) => Promise<readonly Unread[]>,
  ) {}

  async answer(open: readonly Question[]): Promise<void> {
    if (open.length === 0) return;
    const { ticket, directory } = this.assignment;
    const messages = await this.unread(ticket.run);
    for (const question of open) {
      const before = this.#before.get(question.id) ?? messages.at(-1)?.id ?? 0;
      this.#before.set(question.id, before);
      const texts = messages.flatMap(({ id, text }) => (id > before ? text : []));
      if (texts.length > 0) await this.host.answer(directory, question, texts.join("\n"));
    }
  }
}
