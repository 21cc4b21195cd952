import { type PendingApproval, type RunHeadline, shellWord } from "@dogged/core";
import { PROGRAM } from "@dogged/errors";
import type { Ask } from "./types.js";

/** A run that has stopped in one of these ways waits for a person, however long that takes. The most urgent come first. */
export const WAITING_STATUSES: readonly string[] = [
  "awaiting-approval",
  "blocked",
  "budget-limited",
  "interrupted",
  "paused",
];

function approvalAsk(id: string, { node, message }: PendingApproval): Ask {
  const decide = (verb: string): string => `${PROGRAM} ${verb} ${id} ${shellWord(node)}`;
  return { question: message, command: decide("approve"), refusal: decide("reject") };
}

function stopAsk({ id, status, message, hint }: RunHeadline): Ask {
  const question = message ?? `It is ${status}.`;
  // A failure has no one answer. The report says what went wrong, and what can be done.
  if (status === "failed") return { question, command: `${PROGRAM} report ${id}` };
  return { question, command: hint ?? `${PROGRAM} resume ${id}` };
}

/** What a run asks of a person, with commands for its own workspace. Empty if it asks nothing. */
export function asksOf(run: RunHeadline): Ask[] {
  const { id, status, overview } = run;
  const { approvals, questions, parts } = overview;
  const answering = (node: string | undefined): string =>
    `${PROGRAM} send ${id} "…"${node === undefined ? "" : ` ${parts ? "--task" : "--node"} ${shellWord(node)}`}`;
  const asking = [...approvals, ...questions].map(({ node }) => node);
  const asks = [
    ...approvals.map((approval) => approvalAsk(id, approval)),
    ...questions.map(({ node, body }) => ({
      question: parts && node ? `${node}: ${body}` : body,
      command: answering(node),
    })),
    ...(parts ?? [])
      .filter((part) => !asking.includes(part.id))
      .map((part) => ({
        question: `${part.id}: ${part.message ?? part.title}`,
        command: `${PROGRAM} retry ${id} ${shellWord(part.id)}`,
      })),
  ];
  const hasStopped = status === "failed" || WAITING_STATUSES.includes(status);
  // No answer gets a run past its limit, or sets one going that was paused or has lost its runner.
  const isAnswerEnough = asks.length > 0 && (status === "blocked" || status === "awaiting-approval");
  return hasStopped && !isAnswerEnough ? [stopAsk(run), ...asks] : asks;
}
