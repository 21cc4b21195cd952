import { spawnSync } from "node:child_process";
import { hasCode } from "@dogged/errors";

interface Row {
  readonly pid: number;
  readonly parent: number;
  /** The first letter of what `ps` shows: `R` running, `S` asleep, `T` stopped, `Z` ended. */
  readonly state: string;
  readonly isKeeper: boolean;
  readonly command: string;
}

function table(selection: readonly string[] = ["-A"]): Row[] {
  // Its exit code says only whether it found any.
  const { stdout, error } = spawnSync("ps", [...selection, "-o", "pid=,ppid=,stat=,args="], { encoding: "utf8" });
  if (error) throw error;
  return stdout
    .split("\n")
    .filter(Boolean)
    .map((row) => {
      const [pid, parent, stat = "", ...args] = row.trim().split(/\s+/);
      const isKeeper = args.some((arg) => arg.endsWith("keeper-main.js"));
      return { pid: Number(pid), parent: Number(parent), state: stat.charAt(0), isKeeper, command: args.join(" ") };
    });
}

export const keepersOf = (runner: number): number[] =>
  table().flatMap(({ pid, parent, isKeeper }) => (parent === runner && isKeeper ? [pid] : []));

/** Those of the pids that still run this command. Over a long trial, others may have been given to new processes. */
export const stillRunning = (pids: readonly string[], command: string): number[] =>
  table(["-A", "-ww"]).flatMap((row) => (row.command === command && pids.includes(String(row.pid)) ? [row.pid] : []));

export function descendantsOf(root: number): number[] {
  const rows = table();
  const found = new Set([root]);
  for (const known of found) for (const { pid, parent } of rows) if (parent === known) found.add(pid);
  return [...found].slice(1);
}

/** Whether each of the processes has ended, or is in one of these states. */
export function areAll(pids: readonly number[], states: string): boolean {
  const rows = pids.length > 0 ? table(["-p", pids.join()]) : [];
  return rows.every(({ state }) => state === "Z" || states.includes(state));
}

/** A process that has ended by itself is passed over. */
export function signalAll(pids: readonly number[], signal: NodeJS.Signals): void {
  for (const pid of pids) {
    try {
      process.kill(pid, signal);
    } catch (error) {
      if (!hasCode(error, "ESRCH")) throw error;
    }
  }
}
