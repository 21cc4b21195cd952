import type { ChildProcess } from "node:child_process";
import { once } from "node:events";
import { closeSync, existsSync } from "node:fs";
import { currentProcess, sleepUnlessAborted, systemClock } from "@dogged/system";
import { endTree } from "./end-tree.js";
import type { LedgerRecord } from "./ledger.js";
import { appendRecord, createLedger, type NewLedger } from "./ledger-writer.js";
import { outputPaths, stopPath } from "./paths.js";
import { forkCount } from "./pid-counter.js";
import { type Origin, systemTable } from "./process-table.js";
import { ProcessTree, send } from "./process-tree.js";
import type { StartRequest } from "./protocol.js";
import { spawnChild, startFailure } from "./spawn-child.js";
import { syncContent, syncDescriptor } from "./sync.js";
import type { TreeMonitor } from "./tree-monitor.js";
import type { ProcessOutcome, ProcessResult } from "./types.js";

type Ending = Pick<ProcessResult, "outcome" | "exitCode" | "signal" | "error">;

interface Job extends StartRequest {
  readonly ledger: NewLedger;
  readonly monitor: TreeMonitor;
}

/** Waits for whatever ends the child's time, then ends its tree; also if the ledger cannot be written. */
async function watch(child: ChildProcess, origin: Origin, job: Job): Promise<Ending> {
  const { directory, launch, ledger, monitor } = job;
  const failures: unknown[] = [];
  let decide: (outcome: ProcessOutcome) => void;
  const decided = new Promise<ProcessOutcome>((resolve) => {
    decide = resolve;
  });
  const fail = (error: unknown): void => {
    failures.push(error);
    decide("lost");
  };
  const record = (entry: LedgerRecord): void => {
    try {
      appendRecord(ledger.fd, entry);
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
  const unwatch = monitor.add({
    tree,
    fail,
    check(entries) {
      tree.look(entries);
      if (existsSync(stopPath(directory))) decide("stopped");
    },
  });
  const timer = new AbortController();
  if (launch.timeoutMs !== undefined) {
    // After an abort, the outcome is decided already.
    sleepUnlessAborted(systemClock, launch.timeoutMs, { signal: timer.signal }).then(() => decide("timeout"), fail);
  }

  const outcome = await decided;
  unwatch();
  timer.abort("decided");
  const error = await endTree(tree, { graceMs: launch.graceMs }).finally(() => {
    // Even if processes cannot be listed, the child must not keep the keeper from exiting.
    if (child.exitCode === null && child.signalCode === null) send(origin.root.pid, "SIGKILL");
  });
  await exited;
  if (failures.length > 0) throw failures[0];
  return { outcome, exitCode: child.exitCode, signal: child.signalCode, error };
}

async function startAndWatch(job: Job, beforeSpawn: () => void): Promise<Ending> {
  const { directory, launch } = job;
  const forks = forkCount();
  let child: ChildProcess;
  try {
    child = spawnChild(directory, launch, beforeSpawn);
    if (child.pid === undefined) throw (await once(child, "error"))[0];
  } catch (error) {
    return { outcome: "not-started", exitCode: null, signal: null, error: startFailure(error, launch) };
  }
  // The child is not reaped before this function yields, so its pid is still its own.
  const { pid } = child;
  let start: string | undefined;
  try {
    start = systemTable.entry(pid)?.start;
  } catch (error) {
    send(-pid, "SIGKILL");
    throw error;
  }
  return watch(child, { root: { pid, start: start ?? "" }, forks }, job);
}

/** Takes a directory, runs its process and records the result. */
export async function keep(request: StartRequest, monitor: TreeMonitor): Promise<"finished" | "taken"> {
  const { directory, launch } = request;
  const startedAt = systemClock.now();
  const keeper = currentProcess();
  const ledger = createLedger(directory, { type: "claim", format: 1, keeper, graceMs: launch.graceMs, at: startedAt });
  if (!ledger) return "taken";
  try {
    // The names go to disk while the process starts.
    let naming: Promise<PromiseSettledResult<void>[]> | undefined;
    const syncNames = (): Promise<PromiseSettledResult<void>[]> => {
      naming ??= Promise.allSettled([ledger.syncNames()]);
      return naming;
    };
    const ending = await startAndWatch({ ...request, ledger, monitor }, syncNames);
    const result = { ...ending, startedAt, endedAt: systemClock.now() };
    const [named] = await syncNames();
    if (named?.status === "rejected") throw named.reason;
    await Promise.all(Object.values(outputPaths(directory)).map(syncContent));
    appendRecord(ledger.fd, { type: "ended", result, ...(launch.followUp && { followUp: true }) });
    await syncDescriptor(ledger.fd);
    return "finished";
  } finally {
    closeSync(ledger.fd);
  }
}
