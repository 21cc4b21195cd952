import { spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { DoggedError } from "@dogged/errors";
import { fewForksSince, lastPid } from "./pid-counter.js";
import { readProcFile } from "./proc-file.js";

/** Names a process within one boot of one host. */
export interface ProcessId {
  readonly pid: number;
  readonly start: string;
}

export interface ProcessEntry extends ProcessId {
  readonly parent: number;
  /** The session on Linux, the process group elsewhere. No outsider can join either. */
  readonly group: number;
  readonly state: "running" | "paused" | "zombie";
}

/** The first process of a tree, and the `forkCount` just before it was started. */
export interface Origin {
  readonly root: ProcessId;
  readonly forks?: number | undefined;
}

export interface ProcessTable {
  entry(pid: number): ProcessEntry | undefined;
  /** Every process; given `since`, at least those that are no older than its root. */
  list(since?: Origin): ProcessEntry[];
}

function stateOf(letters: string): ProcessEntry["state"] {
  if (/^[ZX]/.test(letters)) return "zombie";
  return /^[Tt]/.test(letters) ? "paused" : "running";
}

function procEntry(pid: number): ProcessEntry | undefined {
  const stat = readProcFile(`/proc/${pid}/stat`);
  if (!stat) return undefined;
  const fields = stat.slice(stat.lastIndexOf(")") + 2).split(" ", 20);
  const state = stateOf(fields[0] ?? "");
  // A process whose first thread has exited shows as a zombie while its other threads run.
  const hasThreads = state === "zombie" && Number(fields[17]) > 1;
  return {
    pid,
    start: fields[19] ?? "",
    parent: Number(fields[1]),
    group: Number(fields[3]),
    state: hasThreads ? "running" : state,
  };
}

function candidatePids(since: Origin | undefined): number[] {
  const forks = fewForksSince(since?.forks);
  if (since && forks === 1) return [since.root.pid];
  const pids = readdirSync("/proc").map(Number).filter(Boolean);
  if (!since || forks === undefined) return pids;
  const [first, last] = [since.root.pid, lastPid()];
  return last < first ? pids : pids.filter((pid) => pid >= first && pid <= last);
}

const procTable: ProcessTable = {
  entry: procEntry,
  list: (since) => candidatePids(since).flatMap((pid) => procEntry(pid) ?? []),
};

function ps(...selection: string[]): ProcessEntry[] {
  const columns = ["pid=", "ppid=", "pgid=", "state=", "lstart="].flatMap((column) => ["-o", column]);
  const { stdout, stderr, status, error } = spawnSync("/bin/ps", [...selection, ...columns], {
    encoding: "latin1",
    env: { LC_ALL: "C", TZ: "UTC" },
    maxBuffer: 64 * 1024 * 1024,
  });
  const foundNone = status === 1 && !stderr && selection[0] === "-p";
  if (status !== 0 && !foundNone) {
    throw new DoggedError("no-process-table", `Could not list processes: ${error?.message ?? stderr.trim()}`, {
      hint: "Check that /bin/ps runs.",
      cause: error,
    });
  }
  return parsePs(stdout);
}

/** Reads lines of pid, parent, group, state and start time. */
export function parsePs(text: string): ProcessEntry[] {
  return (text.match(/\S.*\S/g) ?? []).map((line) => {
    const [pid, parent, group, state = "", ...start] = line.split(/\s+/);
    return {
      pid: Number(pid),
      start: start.join(" "),
      parent: Number(parent),
      group: Number(group),
      state: stateOf(state),
    };
  });
}

export const psTable: ProcessTable = {
  entry: (pid) => ps("-p", String(pid))[0],
  list: () => ps("-A"),
};

export const systemTable: ProcessTable = process.platform === "linux" ? procTable : psTable;
