import { type Command, type Decision, PROGRAM } from "@dogged/core";
import type { ScriptEvent } from "./events.js";

export interface Question {
  readonly id: string;
  readonly body: string;
  /** Whether the script still wants the answer. */
  open: boolean;
  reply?: string | undefined;
}

/** The mail between a script and the user. */
export interface Mailbox {
  readonly questions: Question[];
  /** Sent while no question was open. */
  readonly unasked: string[];
}

const LONGEST_MESSAGE = 100_000;

export function questionOf(mailbox: Mailbox, id: string | undefined): Question | undefined {
  return mailbox.questions.findLast((question) => question.id === id);
}

export function openQuestions(mailbox: Mailbox): Question[] {
  return mailbox.questions.filter(({ open, reply }) => open && reply === undefined);
}

export function opening({ unasked }: Mailbox, { id, body }: Pick<Question, "id" | "body">): ScriptEvent {
  return { type: "mail.opened", id, body, answer: unasked[0] };
}

export function reduceMail(mailbox: Mailbox, event: Extract<ScriptEvent, { type: `mail.${string}` }>): void {
  const question = questionOf(mailbox, event.id);
  if (event.type === "mail.received") {
    if (question) question.reply = event.text;
    else mailbox.unasked.push(event.text);
  } else if (question) question.open = event.type === "mail.opened";
  else if (event.type === "mail.opened") mailbox.questions.push({ id: event.id, body: event.body, open: true });
  for (const waiting of openQuestions(mailbox).slice(0, mailbox.unasked.length)) {
    waiting.reply = mailbox.unasked.shift();
  }
}

/** Answers `send`. It is for the question that `node` names, or that its text begins with, as in `mail-3:`. */
export function decideSend(mailbox: Mailbox, { text, node }: Command, runId: string): Decision<ScriptEvent> {
  const refuse = (code: string, message: string): Decision<never> => ({
    refused: { code, message, hint: `${PROGRAM} status ${runId}` },
  });
  if (typeof text !== "string" || text.trim() === "" || text.length > LONGEST_MESSAGE) {
    return refuse("invalid-command", `A message must be text of 1 to ${LONGEST_MESSAGE} characters.`);
  }
  const [address = "", id] = node === undefined ? (/^(mail-\d+):\s*/.exec(text) ?? []) : ["", String(node)];
  const question = id === undefined ? openQuestions(mailbox)[0] : questionOf(mailbox, id);
  if (id !== undefined && !question) return refuse("unknown-mail", `Run ${runId} has asked you no question ${id}.`);
  if (question?.reply !== undefined) return refuse("mail-answered", `The question ${id} is answered already.`);
  if (address === text) return refuse("invalid-command", `The answer to ${id} is blank.`);
  const event: ScriptEvent = { type: "mail.received", id: question?.id, text: text.slice(address.length) };
  return { events: [event], wake: question?.open ?? false };
}
