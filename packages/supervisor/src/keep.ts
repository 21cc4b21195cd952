import type { ChildProcess } from "node:child_process";
import { once } from "node:events";
import { closeSync, existsSync } from "node:fs";
import { currentProcess, sleepWorking, systemClock } from "@dogged/system";
import { endTree } from "./end-tree.js";
import type { LedgerRecord, ProcessOutcome, ProcessResult } from "./ledger.js";
import { appendRecord, createLedger } from "./ledger-writer.js";
import { outputPaths, stopPath } from "./paths.js";
import { forkCount } from "./pid-counter.js";
import { type Origin, systemTable } from "./process-table.js";
import { ProcessTree, send } from "./process-tree.js";
import type { StartRequest } from "./protocol.js";
import { spawnChild, startFailure } from "./spawn-child.js";
import { syncContent, syncDescriptor } from "./sync.js";
import { noteTimeWorked } from "./time-worked.js";
import { monitorTree } from "./tree-monitor.js";

type Ending = Pick<ProcessResult, "outcome" | "exitCode" | "signal" | "error">;

/** Waits for whatever ends the child's time, then ends its tree; also if the ledger cannot be written. */
async function watch(
  child: ChildProcess,
  origin: Origin,
  { directory, launch }: StartRequest,
  fd: number,
): Promise<Ending> {
  const failures: unknown[] = [];
  // The first outcome stays, as the reason of the abort.
  const decided = new AbortController();
  const decide = (outcome: ProcessOutcome): void => decided.abort(outcome);
  const fail = (error: unknown): void => {
    failures.push(error);
    decide("lost");
  };
  const record = (entry: LedgerRecord): void => {
    try {
      appendRecord(fd, entry);
    } catch (error) {
      fail(error);
    }
  };

  record({ type: "started", ...origin });
  const tree = new ProcessTree({
    known: [origin.root],
    origin,
    onSeen: (processes) => record({ type: "seen", processes }),
  });
  const exited = once(child, "exit").then(() => {
    // Its pid was taken until this moment.
    tree.vouchForGroup(origin.root.pid);
    decide("exited");
  }, fail);
  const afterLook = (): void => {
    if (existsSync(stopPath(directory))) decide("stopped");
  };
  const unwatch = monitorTree({ tree, afterLook, fail });
  await sleepWorking(systemClock, launch.timeoutMs ?? Infinity, { signal: decided.signal });
  // After an abort, the outcome is decided already.
  decide("timeout");
  unwatch();

  const error = await endTree(tree, { graceMs: launch.graceMs }).finally(() => {
    // Even if processes cannot be listed, the child must not keep the keeper from exiting.
    if (child.exitCode === null && child.signalCode === null) send(origin.root.pid, "SIGKILL");
  });
  await exited;
  if (failures.length > 0) throw failures[0];
  return { outcome: decided.signal.reason, exitCode: child.exitCode, signal: child.signalCode, error };
}

async function startAndWatch(request: StartRequest, fd: number, spawn: () => ChildProcess): Promise<Ending> {
  const { launch } = request;
  const forks = forkCount();
  let child: ChildProcess;
  try {
    child = spawn();
    if (child.pid === undefined) throw (await once(child, "error"))[0];
  } catch (error) {
    return { outcome: "not-started", exitCode: null, signal: null, error: startFailure(error, launch) };
  }
  // The child is not reaped before this function yields, so its pid is still its own.
  const { pid } = child;
  try {
    return watch(child, { root: { pid, start: systemTable.entry(pid)?.start ?? "" }, forks }, request, fd);
  } catch (error) {
    // Its start time cannot be read, so it could never be watched.
    send(-pid, "SIGKILL");
    throw error;
  }
}

/** Takes a directory, runs its process and records the result. The process inherits `familyPipe`. */
export async function keep(request: StartRequest, familyPipe?: number): Promise<"finished" | "taken"> {
  const { directory, launch } = request;
  const startedAt = systemClock.now();
  const keeper = currentProcess();
  const ledger = createLedger(directory, { type: "claim", format: 1, keeper, graceMs: launch.graceMs, at: startedAt });
  if (!ledger) return "taken";
  const stopTiming = noteTimeWorked(directory);
  try {
    // The names go to disk while the process starts.
    let naming: Promise<PromiseSettledResult<void>[]> | undefined;
    const syncNames = (): Promise<PromiseSettledResult<void>[]> => {
      naming ??= Promise.allSettled([ledger.syncNames()]);
      return naming;
    };
    const ending = await startAndWatch(request, ledger.fd, () => spawnChild(directory, launch, syncNames, familyPipe));
    const result = { ...ending, startedAt, endedAt: systemClock.now(), workedMs: stopTiming() };
    const [named] = await syncNames();
    if (named?.status === "rejected") throw named.reason;
    await Promise.all(Object.values(outputPaths(directory)).map(syncContent));
    appendRecord(ledger.fd, { type: "ended", result, ...(launch.followUp && { followUp: true }) });
    await syncDescriptor(ledger.fd);
    return "finished";
  } finally {
    stopTiming();
    closeSync(ledger.fd);
  }
}
