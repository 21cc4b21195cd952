import { messageOf } from "@dogged/errors";
import { currentProcess } from "@dogged/system";
import { Alarm } from "../alarm.js";
import type { Messenger, MessengerOptions } from "../chat/messenger.js";
import type { SessionEvent } from "../host/events.js";
import { wordRequest } from "../host/shapes.js";
import { look } from "./look.js";
import { Answerer, type Unread } from "./questions.js";
import { decide, type Effect, hear, type Observation, type Tracking, UNTRACKED } from "./tracker.js";
import { Transcript } from "./transcript.js";
import { type Assignment, openWorkerSession, promptFor } from "./worker-session.js";

export interface TurnContext extends Omit<MessengerOptions, "redact"> {
  readonly chat: Messenger;
  pause(run: string): Promise<unknown>;
  unread?(run: string): Promise<readonly Unread[]>;
}

/** Events come in floods; this is how late the log may be. */
const MILESTONE_MS = 500;
const HEARTBEAT_MS = 1000;
const NO_ANSWER =
  "Nobody was there to answer. Decide it yourself if that is safe, or else say that you are blocked, with the question.";
const UNANSWERED =
  "Nobody was there to grant this. Go on without it, or if you cannot, say that you are blocked and what you need.";

/** Sees one ticket through: it looks at the host, lets the tracker decide, and carries that out. */
export class TurnRunner {
  readonly assignment: Assignment;
  readonly #context: TurnContext;
  readonly #transcript: Transcript;
  readonly #alarm: Alarm;
  readonly #answerer: Answerer;
  /** The sessions below the worker's, as far as they have been heard of. */
  readonly #below = new Set<string>();
  #tracking: Tracking = UNTRACKED;
  #aliveAt = 0;
  #withdrawn = false;
  #leaving = false;

  constructor(assignment: Assignment, context: TurnContext) {
    this.assignment = assignment;
    this.#context = context;
    this.#transcript = new Transcript(assignment.ticket);
    this.#answerer = new Answerer(context.host, assignment, context.unread ?? (async () => []));
    this.#alarm = new Alarm(context.clock);
  }

  get session(): string | undefined {
    return this.#transcript.session;
  }

  get withdrawn(): boolean {
    return this.#withdrawn;
  }

  /** Resolves when the turn has ended, or after `leave`. */
  async run(): Promise<void> {
    const { host, clock, timing } = this.#context;
    const transcript = this.#transcript;
    if (transcript.ended) return;
    transcript.add({ type: "attended", by: currentProcess() });
    try {
      while (!transcript.ended && !this.#leaving) {
        const now = clock.now();
        const seen = await look(host, this.assignment, this.session);
        if (this.#leaving) break;
        this.#record(seen);
        if (seen.type === "session")
          await this.#answerer
            .answer(seen.questions)
            .catch((error: unknown) => this.#failed({ type: "answer" }, error));
        const moment = { now, timing, withdrawn: this.#withdrawn };
        const { tracking, effects, lookInMs } = decide(this.#tracking, seen, moment);
        this.#tracking = tracking;
        for (const effect of effects)
          await this.#carryOut(effect).catch((error: unknown) => this.#failed(effect, error));
        this.#alarm.within(lookInMs);
        if (!transcript.ended) await this.#alarm.rings();
      }
    } finally {
      if (!transcript.ended) transcript.add({ type: "away" });
    }
  }

  hear(event: SessionEvent): void {
    const { clock, timing } = this.#context;
    const inFamily = (id: string | undefined): boolean =>
      id !== undefined && (id === this.session || this.#below.has(id));
    if (event.type === "created" && inFamily(event.parent)) this.#below.add(event.session);
    if (!inFamily(event.session)) return;
    // A subagent's error is its caller's to deal with.
    if (event.type !== "error" || event.session === this.session)
      this.#tracking = hear(this.#tracking, event, clock.now());
    if (event.type !== "activity") this.#alarm.within(0);
    else if (event.milestone) this.#alarm.within(Math.min(MILESTONE_MS, timing.settleTime));
    if (event.type === "activity") this.#heartbeat();
  }

  /** No answer is wanted any more: the session is stopped. */
  withdraw(): void {
    if (this.#withdrawn) return;
    this.#withdrawn = true;
    this.#alarm.within(0);
  }

  /** Leaves the turn as it is, for the next OpenCode. */
  leave(): void {
    this.#leaving = true;
    this.#alarm.within(0);
  }

  #heartbeat(): void {
    const now = this.#context.clock.now();
    if (now - this.#aliveAt < HEARTBEAT_MS) return;
    this.#aliveAt = now;
    this.#transcript.add({ type: "alive" });
  }

  #record(seen: Observation): void {
    if (seen.type !== "failed") this.#context.chat.reachable(this.assignment);
    if (seen.type !== "session") return;
    for (const id of seen.busy) this.#below.add(id);
    if (seen.thread) this.#transcript.follow(seen.thread, seen.subagentReplies);
    const why = seen.retrying?.message;
    if (why) this.#transcript.add({ type: "notice", id: why, text: `Retrying: ${why}` });
    if (why) this.#heartbeat();
  }

  async #carryOut(effect: Effect): Promise<unknown> {
    const { host, chat, pause } = this.#context;
    const { assignment, session: sessionID = "" } = this;
    const { directory, ticket } = assignment;
    const transcript = this.#transcript;
    switch (effect.type) {
      case "open-session":
        return transcript.add({ type: "session", id: await openWorkerSession(host, assignment) });
      case "send":
        if (!ticket.request.compact) return host.prompt({ sessionID, directory }, promptFor(assignment));
        return host.compact({ sessionID, directory }, promptFor(assignment), (error) => this.#failed(effect, error));
      case "abort":
        return Promise.all(
          [...new Set([sessionID, ...effect.busy])].map((id) => host.abort({ sessionID: id, directory })),
        );
      case "pause":
        transcript.add({ type: "notice", id: "interrupted", text: "The user interrupted the worker's session" });
        // Not awaited: pausing ends the bridge, which waits for this loop to stop the session.
        return void pause(ticket.run).catch((error: unknown) => this.#failed(effect, error));
      case "surface": {
        const { request } = effect;
        transcript.add({ type: "notice", id: request.id, text: `Waiting for ${wordRequest(request)}` });
        return chat.asks(assignment, request, sessionID);
      }
      case "refuse":
        if ("questions" in effect.request) {
          await host.answer(directory, effect.request, NO_ANSWER);
          return transcript.add({ type: "notice", text: "Nobody answered the worker's question" });
        }
        await host.refuse(directory, effect.request.id, UNANSWERED);
        return transcript.add({ type: "notice", text: `Nobody answered, so ${effect.request.permission} was refused` });
      case "unreachable":
        transcript.add({ type: "notice", text: `The worker is unreachable. ${effect.why}` });
        transcript.add({ type: "away" });
        return chat.unreachable(assignment, effect.why);
      case "reachable":
        return transcript.add({ type: "attended", by: currentProcess() });
      case "end":
        return transcript.add({ type: "ended", ending: effect.ending });
    }
  }

  #failed({ type }: { type: Effect["type"] | "answer" }, error: unknown): void {
    const message = messageOf(error);
    if (type === "send" || type === "open-session")
      this.#transcript.add({ type: "ended", ending: { how: "undelivered", message } });
    else this.#context.warn(`Run ${this.assignment.ticket.run}: ${type} failed, and will be tried again. ${message}`);
  }
}
