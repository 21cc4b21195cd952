import { setImmediate } from "node:timers/promises";
import { DoggedError } from "@dogged/errors";
import {
  type Clock,
  hostNameOf,
  isVisible,
  livenessOf,
  type ProcessIdentity,
  sleepUnlessAborted,
  systemClock,
} from "@dogged/system";
import type { Answer, KeeperLink } from "./keeper-link.js";
import { type Launch, launchOf } from "./launch.js";
import { type Ledger, type ProcessResult, readLedger } from "./ledger.js";
import { LineReader, POLL_MS } from "./lines.js";
import { ledgerPath, outputPaths } from "./paths.js";
import { send } from "./process-tree.js";
import { CALLER_SILENCE_MS, type FollowUpNews } from "./protocol.js";
import { requestStop, settleOrphans, voidDirectory } from "./settle.js";
import { syncContent } from "./sync.js";
import type { RunOptions, SpecSource } from "./types.js";

const MAX_KEEPERS = 3;
// Without /proc, each look at a keeper starts `ps`.
const LIVENESS_POLL_MS = process.platform === "linux" ? POLL_MS : 250;

export interface RunContext {
  readonly clock: Clock;
  readonly closed: AbortSignal;
  /** The supervisor's keeper; a new one if the last is retired or gone. */
  keeper(): KeeperLink;
}

/** Wakes a keeper that is suspended, if it can be signalled from here. Gives whether it lives. */
const rouse = (keeper: ProcessIdentity): boolean =>
  livenessOf(keeper) === "alive" && (!isVisible(keeper) || send(keeper.pid, "SIGCONT") !== "gone");

/** One call of `Supervisor.run`. Each pass reads the ledger, and takes the one step that it calls for. */
export async function runProcess(
  directory: string,
  spec: SpecSource,
  options: RunOptions,
  context: RunContext,
): Promise<ProcessResult> {
  const stdout = options.onStdoutLine && new LineReader(outputPaths(directory).stdout);
  const keepers: KeeperLink[] = [];
  let launch: Launch | undefined;
  let lastRead: Ledger | undefined;
  /** What became of this call's start request, if it made one. */
  let answer: Answer | { readonly type: "pending" } | undefined;
  let tellKeeper: ((news: FollowUpNews["news"]) => void) | undefined;
  let adopted = false;
  let stopRequested = false;
  let woken = new AbortController();
  /** Cuts the wait short, or the next one if there is none. */
  const wake = (): void => woken.abort("woken");

  const signals = [options.signal, options.detach, context.closed];
  for (const signal of signals) signal?.addEventListener("abort", wake);
  try {
    for (;;) {
      checkAttached();
      const ledger = read();
      if (ledger?.result && !awaitsFollowUp(ledger)) return await collect(ledger, ledger.result);
      if (ledger?.result) await follow(LIVENESS_POLL_MS);
      else if (options.signal?.aborted && !stopRequested) await stop(ledger);
      else if (answer?.type === "pending") await follow(POLL_MS);
      else if (ledger) await adoptOrSettle(ledger);
      else await start();
    }
  } finally {
    for (const signal of signals) signal?.removeEventListener("abort", wake);
  }

  async function wait(ms: number): Promise<void> {
    await sleepUnlessAborted(systemClock, ms, { signal: woken.signal });
    woken = new AbortController();
  }

  function checkAttached(): void {
    options.detach?.throwIfAborted();
    context.closed.throwIfAborted();
  }

  async function beforeAct(): Promise<void> {
    checkAttached();
    await options.beforeAct?.();
    checkAttached();
  }

  function read(): Ledger | undefined {
    if (answer?.type === "failed") {
      const message = `Could not record the process in ${directory}: ${answer.message}`;
      throw new DoggedError("process-not-recorded", message, {
        hint: "Check that the directory is writable and that its disk has room.",
        cause: Object.assign(new Error(answer.message), { code: answer.code }),
      });
    }
    const ledger = readLedger(directory, lastRead);
    if (!ledger && (lastRead || answer?.type === "finished" || answer?.type === "taken")) {
      throw new DoggedError("process-directory-removed", `${directory} was removed while its process ran.`, {
        hint: "Remove the directory of a process only after it has finished.",
      });
    }
    lastRead = ledger;
    return ledger;
  }

  async function start(): Promise<void> {
    const keeper = chooseKeeper();
    launch ??= launchOf(typeof spec === "function" ? await spec() : spec);
    if (keeper.state === "starting") return wait(POLL_MS);
    await beforeAct();
    await options.beforeStart?.();
    checkAttached();
    if (keeper.state !== "ready" || options.signal?.aborted) return;
    answer = { type: "pending" };
    tellKeeper = keeper.start(directory, launch, (given) => {
      answer = given;
      wake();
    });
    await wait(POLL_MS);
  }

  function chooseKeeper(): KeeperLink {
    const last = keepers.at(-1);
    if (last?.state === "gone" && keepers.length >= MAX_KEEPERS) {
      throw new DoggedError("keeper-failed", `The keeper process does not stay up: ${last.lastWords}`, {
        hint: "Check that the `node` option names Node 20.19 or later, and that the installation is complete.",
      });
    }
    const keeper = context.keeper();
    if (keeper === last) return keeper;
    keepers.push(keeper);
    if (keeper.state === "starting") void keeper.started.then(wake);
    return keeper;
  }

  async function stop(ledger: Ledger | undefined): Promise<void> {
    const given: unknown = options.signal?.reason;
    const reason = typeof given === "string" ? given : undefined;
    await beforeAct();
    if (!ledger) return voidDirectory(directory, reason, context.clock);
    await requestStop(directory, reason);
    stopRequested = true;
    const keeper = ledger.header?.keeper;
    if (keeper) rouse(keeper);
  }

  /** Looks after a process whose keeper owes this call no answer. */
  async function adoptOrSettle(ledger: Ledger): Promise<void> {
    if (ledger.header && isAlive(ledger.header.keeper)) {
      if (!adopted && answer?.type !== "gone") options.onAdopt?.();
      adopted = true;
      return follow(LIVENESS_POLL_MS);
    }
    // The keeper may have written more before it died.
    if (read() !== ledger) return;
    await beforeAct();
    await settleOrphans(directory, ledger, {
      clock: context.clock,
      beforeSignals: beforeAct,
      beforeWait: checkAttached,
    });
  }

  function isAlive(keeper: ProcessIdentity): boolean {
    const liveness = livenessOf(keeper, "family");
    if (liveness !== "unknown") return liveness === "alive";
    const message = `The process in ${directory} was started on ${hostNameOf(keeper)}, and cannot be seen from here.`;
    throw new DoggedError("process-elsewhere", message, {
      hint: "Continue on that host or in that container. If it is gone for good, remove the directory.",
    });
  }

  /** Delivers a piece of output, or waits if there is none. */
  async function follow(idleMs: number): Promise<void> {
    const lines = stdout?.read();
    deliver(lines ?? []);
    await (lines ? setImmediate() : wait(idleMs));
  }

  function deliver(lines: readonly string[]): void {
    for (const line of lines) {
      checkAttached();
      options.onStdoutLine?.(line);
    }
  }

  /** Whether this call started the process. One that another call got in first with is known by its keeper. */
  function isOwn({ header }: Ledger): boolean {
    return answer !== undefined && answer.type !== "taken" && header?.keeper.pid === keepers.at(-1)?.pid;
  }

  function awaitsFollowUp(ledger: Ledger): boolean {
    const keeper = ledger.awaitsFollowUp && !isOwn(ledger) ? ledger.header?.keeper : undefined;
    return keeper !== undefined && rouse(keeper);
  }

  /** If this fails, the keeper hears nothing more, and does the follow-up itself. */
  async function followUp(): Promise<void> {
    const heartbeat = setInterval(() => tellKeeper?.("busy"), CALLER_SILENCE_MS / 4);
    try {
      await options.onEnd?.();
      tellKeeper?.("done");
    } finally {
      clearInterval(heartbeat);
    }
  }

  async function collect(ledger: Ledger, result: ProcessResult): Promise<ProcessResult> {
    if (isOwn(ledger)) await followUp();
    // A result can be read a moment before its writer has synced it.
    if (answer?.type !== "finished") await syncContent(ledgerPath(directory));
    if (stdout) for await (const lines of stdout.drain()) deliver(lines);
    return result;
  }
}
