import { join } from "node:path";
import { type CallContext, type CallOrigin, withSignal } from "@dogged/core";
import { type DoggedError, hasCode, messageOf } from "@dogged/errors";
import type { Semaphore } from "@dogged/scheduler";
import { type Clock, unlessAborted } from "@dogged/system";
import { type GitRemote, withoutCredentials } from "../git-remote.js";
import { jobRef, refPrefixOf, resultRef, workflowIdOf } from "../names.js";
import { FORMAT, type Result, resultSchema, type Work, WRAPPED_FORMAT } from "../protocol.js";
import { CANCELLED, type CallFailure, resultOfFailure } from "../results.js";
import type { Server } from "../server.js";
import { retryInOutage } from "../waiting.js";
import { collect } from "./collect.js";
import type { Packer } from "./packer.js";
import { Progress } from "./progress.js";
import { type Dispatch, dispatchSchema, recorded } from "./records.js";
import { watch } from "./watch.js";

/** What the calls of one executor share. */
export interface Coordinator {
  readonly server: Server;
  readonly packer: Packer;
  readonly looks: Semaphore;
  readonly clock: Clock;
  readonly taskQueue: string;
  readonly lostAfterMs: number;
  /** Default: the configured one. */
  remote(origin: CallOrigin, url?: string): GitRemote;
  onSent(origin: CallOrigin): void;
  onOutage(error: DoggedError, origin: CallOrigin): void;
}

/** One call, from its snapshot to its merge. Each stage can be repeated by a later owner of the run. */
export class RemoteCall {
  private readonly progress: Progress;

  /** When `detach` fires the call rejects, and its workflow goes on. */
  constructor(
    private readonly coordinator: Coordinator,
    private readonly work: Work,
    private readonly context: CallContext,
    private readonly origin: CallOrigin,
    private readonly detach: AbortSignal,
  ) {
    this.progress = new Progress(context.onActivity);
  }

  run(): Promise<Result> {
    const { directory } = this.context;
    return recorded(join(directory, "result.json"), resultSchema, async () => {
      const dispatch = await recorded(join(directory, "dispatch.json"), dispatchSchema, () => this.send());
      const result = dispatch
        ? await this.see(dispatch).catch((error: unknown) => this.giveUp(dispatch, error))
        : this.failure(CANCELLED);
      await this.assertOwner();
      return result;
    });
  }

  /** `undefined` if the call was stopped first. No workflow is started until the dispatch is on record. */
  private async send(): Promise<Dispatch | undefined> {
    const { context, origin } = this;
    const { packer, taskQueue, lostAfterMs } = this.coordinator;
    if (context.signal.aborted) return undefined;
    await this.assertOwner();
    await context.beforeStart?.();
    this.progress.say("sending the workspace");
    const commit = await packer.pack(this.work, origin, context.wrapping);
    const prefix = refPrefixOf(origin);
    const remote = this.coordinator.remote(origin);
    try {
      await withSignal([context.signal, this.detach], (signal) =>
        this.retryInOutage(() => unlessAborted(remote.push(commit, jobRef(prefix, commit)), signal)),
      );
    } catch (error) {
      if (!context.signal.aborted) throw error;
      return undefined;
    }
    this.coordinator.onSent(origin);
    await this.assertOwner();
    const format = context.wrapping ? WRAPPED_FORMAT : FORMAT;
    const ticket = { format, remote: withoutCredentials(remote.url), prefix, commit, lostAfterMs } as const;
    return { workflowId: workflowIdOf(origin), taskQueue, ticket };
  }

  private async see(dispatch: Dispatch): Promise<Result> {
    const { server, looks } = this.coordinator;
    const { workflowId, taskQueue, ticket } = dispatch;
    const { context, progress } = this;
    await this.retryInOutage(async () => {
      await this.assertOwner();
      await server.start(workflowId, taskQueue, ticket, context.signal.aborted);
    });
    const watched = { server, dispatch, context, progress, looks, retryInOutage: this.retryInOutage.bind(this) };
    const ending = await watch(watched, this.detach);
    if (ending.type === "done") return this.bringBack(dispatch, ending.commit);
    if (context.signal.aborted) return this.failure(CANCELLED);
    if (ending.type === "stranded") {
      return this.failure({ what: "stranded", message: `It ran, but its work could not be sent back. ${ending.why}` });
    }
    const why = ending.type === "lost" ? ending.why : "its workflow was ended from outside";
    return this.failure({ what: "lost", message: `No worker finished the call: ${why}` });
  }

  private async bringBack({ ticket }: Dispatch, commit: string): Promise<Result> {
    const { context, origin } = this;
    const remote = this.coordinator.remote(origin, ticket.remote);
    this.progress.say("fetching its result");
    // `gc` may have removed the job since it was sent.
    const known = (await origin.workspace.has(ticket.commit)) ? [ticket.commit] : [];
    try {
      await this.retryInOutage(() => unlessAborted(remote.fetch(resultRef(ticket.prefix, commit), known), this.detach));
    } catch (error) {
      if (!hasCode(error, "git-ref-missing")) throw error;
      return this.failure({ what: "lost", message: messageOf(error) });
    }
    return collect(this.work.kind, { job: ticket.commit, result: commit }, context, origin, this.coordinator.clock);
  }

  /** A run shows as paused or cancelled whatever became of its steps, so the user is told here. */
  private giveUp({ workflowId }: Dispatch, error: unknown): never {
    const isStopping = this.context.signal.aborted && !this.detach.aborted;
    if (isStopping && hasCode(error, "temporal-unreachable", "temporal-refused")) {
      const remedy = `Resume the run later, or end it with: temporal workflow terminate -w ${workflowId}`;
      this.origin.warn(`${this.origin.step} could not be stopped, and may still be at work. ${remedy}`);
    }
    throw error;
  }

  private failure(failure: CallFailure): Result {
    return resultOfFailure(this.work.kind, { ...failure, usage: this.progress.usage }, this.coordinator.clock.now());
  }

  private async assertOwner(): Promise<void> {
    this.detach.throwIfAborted();
    await this.context.assertOwner();
  }

  /** An outage is waited out until the call is stopped: to fail would end the run's other steps too. */
  private retryInOutage<Value>(work: () => Promise<Value>, over: AbortSignal = this.detach): Promise<Value> {
    const onOutage = (error: DoggedError): void => {
      this.progress.say(`waiting: ${error.message}`);
      this.coordinator.onOutage(error, this.origin);
    };
    return withSignal([this.context.signal, over], (signal) =>
      retryInOutage({ forMs: Infinity, signal, onOutage }, work),
    );
  }
}
