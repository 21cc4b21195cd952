import type { CallOrigin, CallSite } from "@dogged/core";
import { type DoggedError, hasCode, messageOf } from "@dogged/errors";
import type { Semaphore } from "@dogged/scheduler";
import type { Clock } from "@dogged/system";
import { type GitRemote, withoutCredentials } from "../git-remote.js";
import { jobRef, refPrefixOf, resultRef, workflowIdOf } from "../names.js";
import { FORMAT, type Result, type Work } from "../protocol.js";
import { CANCELLED, type Mishap, resultOfMishap } from "../results.js";
import type { Server } from "../server.js";
import { patiently, unlessAborted, withSignal } from "../waiting.js";
import { collect } from "./collect.js";
import type { Packer } from "./packer.js";
import { Progress } from "./progress.js";
import { type Dispatch, readDispatch, readResult, recordDispatch, recordResult } from "./records.js";
import { watch } from "./watch.js";

/** What the calls of one executor share. */
export interface Fleet {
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
  readonly #fleet: Fleet;
  readonly #work: Work;
  readonly #site: CallSite;
  readonly #origin: CallOrigin;
  readonly #detach: AbortSignal;
  readonly #progress: Progress;

  /** When `detach` fires the call rejects, and its workflow goes on. */
  constructor(fleet: Fleet, work: Work, site: CallSite, origin: CallOrigin, detach: AbortSignal) {
    this.#fleet = fleet;
    this.#work = work;
    this.#site = site;
    this.#origin = origin;
    this.#detach = detach;
    this.#progress = new Progress(site.onActivity);
  }

  async run(): Promise<Result> {
    const { directory } = this.#site;
    const recorded = await readResult(directory);
    if (recorded) return recorded;
    const dispatch = (await readDispatch(directory)) ?? (await this.#send());
    const result = dispatch
      ? await this.#see(dispatch).catch((error: unknown) => this.#giveUp(dispatch, error))
      : this.#mishap(CANCELLED);
    await this.#assertOwner();
    return recordResult(directory, result);
  }

  /** `undefined` if the call was stopped first. No workflow is started until the dispatch is on record. */
  async #send(): Promise<Dispatch | undefined> {
    const [site, origin] = [this.#site, this.#origin];
    const { packer, taskQueue, lostAfterMs } = this.#fleet;
    if (site.signal.aborted) return undefined;
    await this.#assertOwner();
    await site.beforeStart?.();
    this.#progress.say("sending the workspace");
    const commit = await packer.pack(this.#work, origin);
    const prefix = refPrefixOf(origin);
    const remote = this.#fleet.remote(origin);
    try {
      await withSignal([site.signal, this.#detach], (signal) =>
        this.#patiently(() => unlessAborted(remote.push(commit, jobRef(prefix, commit)), signal)),
      );
    } catch (error) {
      if (!site.signal.aborted) throw error;
      return undefined;
    }
    this.#fleet.onSent(origin);
    await this.#assertOwner();
    const ticket = { format: FORMAT, remote: withoutCredentials(remote.url), prefix, commit, lostAfterMs } as const;
    return recordDispatch(site.directory, { workflowId: workflowIdOf(origin), taskQueue, ticket });
  }

  async #see(dispatch: Dispatch): Promise<Result> {
    const { server, looks } = this.#fleet;
    const { workflowId, taskQueue, ticket } = dispatch;
    const [site, progress] = [this.#site, this.#progress];
    await this.#patiently(async () => {
      await this.#assertOwner();
      await server.start(workflowId, taskQueue, ticket, site.signal.aborted);
    });
    const ending = await watch(
      { server, dispatch, site, progress, looks, patiently: (work, over) => this.#patiently(work, over) },
      this.#detach,
    );
    if (ending.type === "done") return this.#bringBack(dispatch, ending.commit);
    if (site.signal.aborted) return this.#mishap(CANCELLED);
    if (ending.type === "stranded") {
      return this.#mishap({ what: "stranded", message: `It ran, but its work could not be sent back. ${ending.why}` });
    }
    const why = ending.type === "lost" ? ending.why : "its workflow was ended from outside";
    return this.#mishap({ what: "lost", message: `No worker finished the call: ${why}` });
  }

  async #bringBack({ ticket }: Dispatch, commit: string): Promise<Result> {
    const [site, origin] = [this.#site, this.#origin];
    const remote = this.#fleet.remote(origin, ticket.remote);
    this.#progress.say("fetching its result");
    // `gc` may have removed the job since it was sent.
    const known = (await origin.workspace.has(ticket.commit)) ? [ticket.commit] : [];
    try {
      await this.#patiently(() => unlessAborted(remote.fetch(resultRef(ticket.prefix, commit), known), this.#detach));
    } catch (error) {
      if (!hasCode(error, "git-ref-missing")) throw error;
      return this.#mishap({ what: "lost", message: messageOf(error) });
    }
    return collect(this.#work.kind, { job: ticket.commit, result: commit }, { site, origin, clock: this.#fleet.clock });
  }

  /** A run shows as paused or cancelled whatever became of its steps, so the user is told here. */
  #giveUp({ workflowId }: Dispatch, error: unknown): never {
    if (
      this.#site.signal.aborted &&
      !this.#detach.aborted &&
      hasCode(error, "temporal-unreachable", "temporal-refused")
    ) {
      const remedy = `Resume the run later, or end it with: temporal workflow terminate -w ${workflowId}`;
      this.#origin.warn(`${this.#origin.step} could not be stopped, and may still be at work. ${remedy}`);
    }
    throw error;
  }

  #mishap(mishap: Mishap): Result {
    return resultOfMishap(this.#work.kind, { ...mishap, usage: this.#progress.usage }, this.#fleet.clock.now());
  }

  async #assertOwner(): Promise<void> {
    this.#detach.throwIfAborted();
    await this.#site.assertOwner();
  }

  /** An outage is waited out until the call is stopped: to fail would end the run's other steps too. */
  #patiently<Value>(work: () => Promise<Value>, over: AbortSignal = this.#detach): Promise<Value> {
    const onOutage = (error: DoggedError): void => {
      this.#progress.say(`waiting: ${error.message}`);
      this.#fleet.onOutage(error, this.#origin);
    };
    return withSignal([this.#site.signal, over], (signal) => patiently({ forMs: Infinity, signal, onOutage }, work));
  }
}
