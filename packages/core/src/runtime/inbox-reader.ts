import { type FSWatcher, watch } from "node:fs";
import { isDeepStrictEqual } from "node:util";
import { messageOf } from "@dogged/errors";
import type { Command } from "../contracts/events.js";
import type { Host } from "../contracts/host.js";
import { answerCommand } from "../run/commands.js";
import type { Journal } from "../run/journal.js";
import { type Answer, answerRequest, type InboxRequest, readRequest, waitingRequests } from "../store/inbox.js";

const POLL_MS = 500;

/** The owner's side of a run's inbox. */
export class InboxReader {
  private readonly answering = new Map<string, Promise<void>>();
  private readonly closed = new AbortController();
  private listening = false;
  private justDrained = false;
  private watcher: FSWatcher | undefined;

  constructor(
    private readonly host: Host,
    private readonly journal: Journal,
    private readonly onApplied: (wake: boolean) => void,
  ) {}

  apply(requestId: string, command: Command): void {
    const { journal } = this;
    if (this.closed.signal.aborted || journal.broken.aborted || journal.memory.answers.has(requestId)) return;
    const run = { state: journal.state, kind: journal.kind, registry: this.host.registry };
    const record = answerCommand(run, requestId, command, this.host.clock.now());
    journal.record(record);
    if (record.type === "command.applied") this.onApplied(record.wake ?? false);
  }

  /** Applies every waiting command to the state before it returns. Each is answered once that is on disk. */
  drain(): void {
    if (this.closed.signal.aborted || this.journal.broken.aborted) return;
    const { inbox } = this.journal.paths;
    for (const name of waitingRequests(inbox)) {
      const request = this.answering.has(name) ? undefined : readRequest(inbox, name, this.host.warn);
      if (!request) continue;
      this.apply(request.requestId, request.command);
      this.answering.set(name, this.answer(name, request));
    }
  }

  /** Steps that start in one run of microtasks share one look at the inbox. */
  drainOncePerBurst(): void {
    if (this.justDrained) return;
    this.drain();
    this.justDrained = true;
    process.nextTick(() => {
      this.justDrained = false;
    });
  }

  /** Drains whenever a request arrives. The poll covers file systems that cannot be watched. */
  listen(): void {
    const drain = (): void => {
      try {
        this.drain();
      } catch (error) {
        this.journal.fail(error);
      }
    };
    const pollOnly = (error: unknown): void => this.host.warn(`Commands may be slow to arrive: ${messageOf(error)}`);
    this.listening = true;
    try {
      this.watcher = watch(this.journal.paths.inbox, { persistent: false }, drain).on("error", pollOnly);
    } catch (error) {
      pollOnly(error);
    }
    // A real timer: it decides nothing, and it keeps the process alive while a run waits for a command.
    const poll = setInterval(drain, POLL_MS);
    this.closed.signal.addEventListener("abort", () => clearInterval(poll), { once: true });
    this.drain();
  }

  /** Takes no more requests from the moment it is called. */
  async close(): Promise<void> {
    this.closed.abort();
    this.watcher?.close();
    await Promise.all(this.answering.values());
  }

  private answerTo({ requestId, command }: InboxRequest): Answer {
    const { command: first, error, wake } = this.journal.memory.answers.get(requestId) ?? {};
    // A runner that listens takes the command up itself.
    if (isDeepStrictEqual(first, command)) return { error, wake: wake && !this.listening };
    const message = `The request id ${JSON.stringify(requestId)} was already used for another command.`;
    return { error: { code: "request-id-conflict", message, hint: "Give each request an id of its own." } };
  }

  private async answer(name: string, request: InboxRequest): Promise<void> {
    try {
      await this.journal.durable();
      answerRequest(this.journal.paths.inbox, name, this.answerTo(request));
      this.answering.delete(name);
    } catch (error) {
      // The request stays in the inbox for the next owner.
      this.journal.fail(error);
    }
  }
}
