// Where a review's comments go. It follows from what the run offers, whatever its kind.
import type { RunPart } from "@dogged/sdk";
import { type Answer, call } from "../live/call.js";
import { offers, type View } from "../model/run.js";

export interface Recipient {
  /** What sending does, as a button's text and as a sentence. */
  readonly button: string;
  readonly effect: string;
  /** Gives the run that has got the message. */
  send(text: string, requestId: string): Promise<Answer<{ id: string }>>;
}

const SEND = "Send to the agent";

function forPart({ id, overview }: View, part: RunPart | undefined): Recipient | string {
  if (!part) return "Choose a task to send its comments, or wait until the whole list has succeeded.";
  if (part.status === "done" || part.status === "skipped" || !overview.actions.includes("cancel"))
    return `${part.id} is ${part.status}. Its comments can start a follow-up once the whole list has succeeded.`;
  return {
    button: SEND,
    effect: `The agent of ${part.id} gets this as one message.`,
    send: (text, requestId) => call("send", { id, requestId, text, task: part.id }),
  };
}

/** A text says why nobody can take comments now. */
export function recipientOf(view: View, part: RunPart | undefined): Recipient | string {
  const { id, child, overview } = view;
  const [approval, another] = overview.approvals;
  if (offers(view, "revise")) {
    return {
      button: "Start a follow-up",
      effect: "A new goal gets this as one message, and changes the work with this run's agent and checks.",
      send: (text) => call("revise", { run: id, text, task: part?.id }),
    };
  }
  if (overview.parts && !child) return forPart(view, part);
  if (offers(view, "rerun") && overview.questions.length === 0) {
    return {
      button: "Rerun with the comments",
      effect: "A rerun goes on from the last agent that changed files, which gets this as one message.",
      send: (message, requestId) => call("rerun", { parent: id, requestId, message }),
    };
  }
  if (approval && !another && offers(view, "reject")) {
    const { node, tree } = approval;
    return {
      button: "Reject with the comments",
      effect: `It rejects ${node}, and the run gets this as the reason.`,
      send: (comment, requestId) => call("reject", { id, requestId, node, tree, comment }),
    };
  }
  if (offers(view, "send")) {
    const effect = "The agent gets this as one message, with its next turn.";
    return { button: SEND, effect, send: (text, requestId) => call("send", { id, requestId, text }) };
  }
  return child ? `The work has gone on in ${child}.` : "No agent of this run can take comments now.";
}
