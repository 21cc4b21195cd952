import { opencodeId } from "@dogged/agents";
import { clip, formatDuration, plainText, type Redactor } from "@dogged/core";
import { messageOf } from "@dogged/errors";
import { type ChatNotice, runLine } from "@dogged/sdk";
import type { Clock } from "@dogged/system";
import type { Host, Tone } from "../host/client.js";
import { type PermissionRequest, type Question, voiceOf, wordRequest } from "../host/shapes.js";
import type { Timing } from "../turn/tracker.js";
import type { Assignment } from "../turn/worker-session.js";
import { type Chat, chatOfRun } from "./labels.js";

interface Notice {
  readonly chat: Chat | undefined;
  /** With `at`, it fixes the message's id. */
  readonly key: string;
  readonly at: number;
  readonly text: string;
  readonly toast: string;
  readonly tone: Tone;
  /** The chat's model is to act on it. */
  readonly wakes: boolean;
}

export interface MessengerOptions {
  readonly host: Host;
  readonly clock: Clock;
  readonly timing: Timing;
  readonly redact: Redactor;
  warn(message: string): void;
}

/** Puts notices into the chat that started a run, each once. */
export class Messenger {
  readonly #options: MessengerOptions;
  /** Alerts about a turn, until they are in their chat. */
  readonly #outbox = new Set<Notice>();
  readonly #sentAt = new Map<string, number>();
  readonly #outages = new Set<string>();

  constructor(options: MessengerOptions) {
    this.#options = options;
  }

  /** `false`: not yet. */
  deliver({ key, text, run, approval }: ChatNotice): Promise<boolean> {
    const chat = chatOfRun(run);
    const isPlainSuccess = run.status === "succeeded" && run.concerns.length === 0;
    const tone = isPlainSuccess ? "success" : run.status === "failed" ? "error" : "warning";
    const at = approval?.requestedAt ?? Date.parse(run.updatedAt);
    return this.#post({ chat, key, at, text, toast: runLine(run), tone, wakes: true });
  }

  unreachable(assignment: Assignment, why: string): void {
    const { id } = assignment.run;
    if (this.#outages.has(id)) return;
    this.#outages.add(id);
    this.#alert(assignment, `is unreachable. The run stays active, and goes on when it is back. ${why}`);
  }

  reachable({ run }: Assignment): void {
    this.#outages.delete(run.id);
  }

  asks(assignment: Assignment, request: PermissionRequest | Question, session: string): void {
    const wait = formatDuration(this.#options.timing.permissionTimeout);
    const what = clip(this.#options.redact(wordRequest(request)).replace(/\s+/g, " "), 1000);
    const orSend = assignment.run.kind === "goal" ? ", or with dogged_send" : "";
    const how =
      "questions" in request
        ? `The user can answer in session ${session}${orSend}. After ${wait} the worker is told that nobody did.`
        : `Only the user can answer, in session ${session}. It is refused after ${wait}.`;
    this.#alert(assignment, `asks for ${what}\n${how}`);
  }

  /** Tries the alerts that are not yet in their chat. */
  async flush(): Promise<void> {
    for (const notice of this.#outbox) {
      try {
        if (await this.#post(notice)) this.#outbox.delete(notice);
      } catch (error) {
        this.#options.warn(`An alert has not reached its chat yet: ${messageOf(error)}`);
      }
    }
  }

  #alert({ chat, run }: Assignment, news: string): void {
    const { clock, redact } = this.#options;
    const toast = redact(plainText(`The worker of run ${run.id} ${news}`));
    const at = clock.now();
    const key = `${at} ${toast}`;
    this.#outbox.add({ chat, key, at, text: `Dogged: ${toast}`, toast, tone: "warning", wakes: false });
  }

  /** Whether the notice is in its chat, or never will be. An accepted prompt proves nothing, so it is read back. */
  async #post(notice: Notice): Promise<boolean> {
    const { host, clock, timing, warn } = this.#options;
    const { chat, key, at, text, wakes } = notice;
    const messageId = opencodeId("msg", at, key);
    const session = chat && (await host.session(chat));
    if (chat && session && !(await host.message(chat, messageId))?.parts.length) {
      if (clock.now() - (this.#sentAt.get(key) ?? -Infinity) < timing.reconcileEvery) return false;
      // A prompt for a busy chat would take over the user's own turn.
      if (wakes && ((await host.statuses(chat.directory))[chat.sessionID]?.type ?? "idle") !== "idle") return false;
      const prompt = { ...voiceOf(session), messageId, partId: opencodeId("prt", at, key), text, noReply: !wakes };
      await host.prompt(chat, prompt);
      this.#sentAt.set(key, clock.now());
      return false;
    }
    this.#sentAt.delete(key);
    await host.toast(notice.toast, notice.tone).catch((error: unknown) => warn(messageOf(error)));
    return true;
  }
}
