import { type Attempt, clip, firstLine } from "@dogged/core";
import { z } from "zod";
import type { Call, Outcome, WorkContext } from "../replay/call.js";
import type { Replayer } from "../replay/replayer.js";
import { opening, questionOf } from "../run/mailbox.js";
import type { Pass } from "../run/pass.js";
import type { Scope } from "../script/scope.js";
import type { AgentResult, Reply } from "../types.js";
import type { AgentCalls } from "./agent.js";
import { inProcess } from "./code.js";
import { agentSchema, invalidCall } from "./options.js";

const USER = "user";
const LONGEST_QUESTION = 20_000;

interface Message {
  readonly id: string;
  readonly to: string;
  readonly body: string;
  /** For an agent. */
  answer?: Promise<AgentResult>;
  /** Its agent's call has an outcome, be it a failure. */
  isSettled?: boolean;
}

/** A script's mail. The user answers through the run's inbox; an agent is called, and its answer is the reply. */
export class Mail {
  private readonly pass: Pass;
  private readonly replayer: Replayer;
  private readonly agentCall: AgentCalls;
  private readonly messages = new Map<string, Message>();

  constructor(pass: Pass, replayer: Replayer, agentCall: AgentCalls) {
    this.pass = pass;
    this.replayer = replayer;
    this.agentCall = agentCall;
  }

  /** `blame` points an error at the script's line. */
  send(to: string, text: string, scope: Scope, blame: (error: unknown) => unknown): string {
    const { run } = this.pass;
    const body = clip(run.host.redact(text), LONGEST_QUESTION);
    const call = { kind: "mail", label: firstLine(body, 60), fields: { to, body: text } };
    const { call: id } = this.replayer.match(call, scope);
    const message: Message = { id, to, body };
    this.messages.set(id, message);
    if (to === USER) {
      this.pass.asked.add(id);
      const { mailbox } = run.state.data;
      if (!questionOf(mailbox, id)) run.record(opening(mailbox, message));
      return id;
    }
    const request = agentSchema.parse({ prompt: text, role: to === "agent" ? undefined : to });
    message.answer = this.replayer.request(this.agentCall(request, { kind: "reply", reads: true }), scope);
    message.answer.then(
      () => {
        message.isSettled = true;
      },
      (error: unknown) => scope.onUncaught(blame(error)),
    );
    return id;
  }

  /** The outcome holds only who had answered, so a reply whose failed call is made again is not left stale. */
  gather(ids: readonly string[], timeout: number | undefined): Call<Promise<Reply[]>[]> {
    const messages = ids.map((id) => {
      const message = this.messages.get(id);
      if (message) return message;
      throw invalidCall("gatherReplies", `${JSON.stringify(id)} is not an id that ctx.mail returned.`);
    });
    const asksPerson = messages.some(({ to }) => to === USER);
    const label = clip(`Replies to ${ids.join(", ")}`, 60);
    const perform = async ({ step, beganAt }: WorkContext): Promise<Outcome> => {
      this.setOpen(messages, true);
      if (timeout === undefined) return this.awaitAll(messages, true).then(() => this.answered(messages));
      const wait = async (attempt: Attempt): Promise<Outcome | null> => {
        if (!messages.every((message) => this.isAnswered(message))) {
          // Ending the attempt ends its timer, and the next one finds the replies.
          const answered = this.awaitAll(messages, false).then(() => this.pass.run.abort(attempt, "answered"));
          await Promise.race([answered, attempt.sleepUntil(beganAt + timeout, { forPerson: asksPerson })]);
          if (attempt.signal.aborted) return null;
        }
        this.setOpen(messages, false);
        return this.answered(messages);
      };
      return inProcess(this.pass, step, label, wait);
    };
    return {
      kind: "gather",
      label,
      fields: { ids, timeout },
      effort: "wait",
      asksPerson,
      prepare: async () => ({ writes: false, perform }),
      read: ({ value }) => {
        const answered = new Set(z.array(z.string()).parse(value));
        return messages.filter(({ id }) => answered.has(id)).map((message) => this.replyTo(message));
      },
    };
  }

  private userReply(id: string): string | undefined {
    return questionOf(this.pass.run.state.data.mailbox, id)?.reply;
  }

  private isAnswered({ id, isSettled = false }: Message): boolean {
    return isSettled || this.userReply(id) !== undefined;
  }

  private async replyTo({ id, to: from, answer }: Message): Promise<Reply[]> {
    const result = await answer;
    const text = result ? result.ok && result.text : this.userReply(id);
    return typeof text === "string" ? [{ id, from, text }] : [];
  }

  private async awaitAll(messages: readonly Message[], parks: boolean): Promise<void> {
    const questions = messages.filter(({ to }) => to === USER);
    await this.pass.waitForPerson(() => questions.every(({ id }) => this.userReply(id) !== undefined), parks);
    await Promise.allSettled(messages.map(({ answer }) => answer));
  }

  private answered(messages: readonly Message[]): Outcome {
    return { value: messages.filter((message) => this.isAnswered(message)).map(({ id }) => id) };
  }

  /** A question whose time ran out must not take the answer that is meant for a later one. */
  private setOpen(messages: readonly Message[], open: boolean): void {
    const { run } = this.pass;
    for (const { id } of messages) {
      const question = questionOf(run.state.data.mailbox, id);
      if (!question || question.open === open || question.reply !== undefined) continue;
      run.record(open ? opening(run.state.data.mailbox, question) : { type: "mail.closed", id });
    }
  }
}
