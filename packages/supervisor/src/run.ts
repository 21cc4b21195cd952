import { setImmediate } from "node:timers/promises";
import { DoggedError } from "@dogged/errors";
import { type Clock, livenessOf, type ProcessIdentity } from "@dogged/system";
import type { Answer, KeeperLink } from "./keeper-link.js";
import { launchOf } from "./launch.js";
import { type Ledger, readLedger } from "./ledger.js";
import { LineReader } from "./lines.js";
import { ledgerPath, outputPaths } from "./paths.js";
import { send } from "./process-tree.js";
import { CALLER_SILENCE_MS, type FollowUpNews, type Launch } from "./protocol.js";
import { requestStop, settleOrphans, voidDirectory } from "./settle.js";
import { syncContent } from "./sync.js";
import type { ProcessResult, RunOptions, SpecSource } from "./types.js";
import { POLL_MS, Wakeup } from "./wakeup.js";

const MAX_KEEPERS = 3;
// Without /proc, each look at a keeper starts `ps`.
const LIVENESS_POLL_MS = process.platform === "linux" ? POLL_MS : 250;

export interface RunContext {
  readonly clock: Clock;
  readonly closed: AbortSignal;
  /** The supervisor's keeper; a new one if the last is retired or gone. */
  keeper(): KeeperLink;
}

/** One call of `Supervisor.run`. Each pass reads the ledger, and takes the one step that it calls for. */
export class Run {
  readonly #directory: string;
  readonly #spec: SpecSource;
  readonly #options: RunOptions;
  readonly #context: RunContext;
  readonly #wakeup: Wakeup;
  readonly #lines: LineReader | undefined;
  readonly #keepers: KeeperLink[] = [];
  #launch: Launch | undefined;
  #ledger: Ledger | undefined;
  /** What became of this call's start request, if it made one. */
  #answer: Answer | { readonly type: "pending" } | undefined;
  #tellKeeper: ((news: FollowUpNews["news"]) => void) | undefined;
  #adopted = false;
  #stopRequested = false;

  constructor(directory: string, spec: SpecSource, options: RunOptions, context: RunContext) {
    this.#directory = directory;
    this.#spec = spec;
    this.#options = options;
    this.#context = context;
    this.#wakeup = new Wakeup([options.signal, options.detach, context.closed]);
    this.#lines = options.onStdoutLine && new LineReader(outputPaths(directory).stdout);
  }

  async result(): Promise<ProcessResult> {
    try {
      for (;;) {
        this.#checkAttached();
        const ledger = this.#read();
        if (ledger?.result && !this.#awaitsFollowUp(ledger)) return await this.#collect(ledger.result);
        if (ledger?.result) await this.#follow(LIVENESS_POLL_MS);
        else if (this.#options.signal?.aborted && !this.#stopRequested) await this.#stop(ledger);
        else if (this.#answer?.type === "pending") await this.#follow(POLL_MS);
        else if (ledger) await this.#adoptOrSettle(ledger);
        else await this.#start();
      }
    } finally {
      this.#wakeup.dispose();
    }
  }

  #checkAttached(): void {
    this.#options.detach?.throwIfAborted();
    this.#context.closed.throwIfAborted();
  }

  async #beforeAct(): Promise<void> {
    this.#checkAttached();
    await this.#options.beforeAct?.();
    this.#checkAttached();
  }

  #read(): Ledger | undefined {
    if (this.#answer?.type === "failed") {
      const message = `Could not record the process in ${this.#directory}: ${this.#answer.message}`;
      throw new DoggedError("process-not-recorded", message, {
        hint: "Check that the directory is writable and that its disk has room.",
        cause: Object.assign(new Error(this.#answer.message), { code: this.#answer.code }),
      });
    }
    const ledger = readLedger(this.#directory, this.#ledger);
    if (!ledger && (this.#ledger || this.#answer?.type === "finished" || this.#answer?.type === "taken")) {
      throw new DoggedError("process-directory-removed", `${this.#directory} was removed while its process ran.`, {
        hint: "Remove the directory of a process only after it has finished.",
      });
    }
    this.#ledger = ledger;
    return ledger;
  }

  async #start(): Promise<void> {
    const keeper = this.#keeper();
    this.#launch ??= launchOf(typeof this.#spec === "function" ? await this.#spec() : this.#spec);
    if (keeper.state === "starting") return this.#wakeup.wait(POLL_MS);
    await this.#beforeAct();
    await this.#options.beforeStart?.();
    this.#checkAttached();
    if (keeper.state !== "ready" || this.#options.signal?.aborted) return;
    this.#answer = { type: "pending" };
    this.#tellKeeper = keeper.start(this.#directory, this.#launch, (answer) => {
      this.#answer = answer;
      this.#wakeup.wake();
    });
    await this.#wakeup.wait(POLL_MS);
  }

  #keeper(): KeeperLink {
    const last = this.#keepers.at(-1);
    if (last?.state === "gone" && this.#keepers.length >= MAX_KEEPERS) {
      throw new DoggedError("keeper-failed", `The keeper process does not stay up: ${last.lastWords}`, {
        hint: "Check that the `node` option names Node 20.19 or later, and that the installation is complete.",
      });
    }
    const keeper = this.#context.keeper();
    if (keeper === last) return keeper;
    this.#keepers.push(keeper);
    if (keeper.state === "starting") void keeper.started.then(this.#wakeup.wake);
    return keeper;
  }

  async #stop(ledger: Ledger | undefined): Promise<void> {
    const given: unknown = this.#options.signal?.reason;
    const reason = typeof given === "string" ? given : undefined;
    await this.#beforeAct();
    if (!ledger) return voidDirectory(this.#directory, reason, this.#context.clock);
    await requestStop(this.#directory, reason);
    this.#stopRequested = true;
    const keeper = ledger.header?.keeper;
    if (keeper && livenessOf(keeper) === "alive") send(keeper.pid, "SIGCONT");
  }

  /** Looks after a process whose keeper owes this call no answer. */
  async #adoptOrSettle(ledger: Ledger): Promise<void> {
    if (ledger.header && this.#isAlive(ledger.header.keeper)) {
      if (!this.#adopted && this.#answer?.type !== "gone") this.#options.onAdopt?.();
      this.#adopted = true;
      return this.#follow(LIVENESS_POLL_MS);
    }
    // The keeper may have written more before it died.
    if (this.#read() !== ledger) return;
    await settleOrphans(this.#directory, ledger, {
      clock: this.#context.clock,
      beforeAct: () => this.#beforeAct(),
      checkAttached: () => this.#checkAttached(),
    });
  }

  #isAlive(keeper: ProcessIdentity): boolean {
    const liveness = livenessOf(keeper);
    if (liveness !== "unknown") return liveness === "alive";
    const message = `The process in ${this.#directory} was started on ${keeper.host}, and cannot be seen from here.`;
    throw new DoggedError("process-elsewhere", message, {
      hint: "Continue on that host or in that container. If it is gone for good, remove the directory.",
    });
  }

  /** Delivers a piece of output, or waits if there is none. */
  async #follow(idleMs: number): Promise<void> {
    const lines = this.#lines?.read();
    this.#deliver(lines ?? []);
    await (lines ? setImmediate() : this.#wakeup.wait(idleMs));
  }

  #deliver(lines: readonly string[]): void {
    for (const line of lines) {
      this.#checkAttached();
      this.#options.onStdoutLine?.(line);
    }
  }

  /** Whether this call started the process. One that another call got in first with is known by its keeper. */
  #isOwn({ header }: Ledger): boolean {
    return (
      this.#answer !== undefined && this.#answer.type !== "taken" && header?.keeper.pid === this.#keepers.at(-1)?.pid
    );
  }

  #awaitsFollowUp(ledger: Ledger): boolean {
    const keeper = ledger.awaitsFollowUp && !this.#isOwn(ledger) ? ledger.header?.keeper : undefined;
    return keeper !== undefined && livenessOf(keeper) === "alive" && send(keeper.pid, "SIGCONT") !== "gone";
  }

  /** If this fails, the keeper hears nothing more, and does the follow-up itself. */
  async #followUp(): Promise<void> {
    const heartbeat = setInterval(() => this.#tellKeeper?.("busy"), CALLER_SILENCE_MS / 4);
    try {
      await this.#options.onEnd?.();
      this.#tellKeeper?.("done");
    } finally {
      clearInterval(heartbeat);
    }
  }

  async #collect(result: ProcessResult): Promise<ProcessResult> {
    if (this.#ledger && this.#isOwn(this.#ledger)) await this.#followUp();
    // A result can be read a moment before its writer has synced it.
    if (this.#answer?.type !== "finished") await syncContent(ledgerPath(this.#directory));
    if (this.#lines) for await (const lines of this.#lines.drain()) this.#deliver(lines);
    return result;
  }
}
