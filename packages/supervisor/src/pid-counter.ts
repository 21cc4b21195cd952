// Linux hands out pids in rising order and starts again at the bottom, so counting forks bounds what a pid can mean.
import { readProcFile } from "./proc-file.js";

let pidLimit: number | undefined;

/** How many processes and threads the machine has started since boot, where the system tells. */
export function forkCount(): number | undefined {
  return Number(/^processes (\d+)/m.exec(readProcFile("/proc/stat") ?? "")?.[1]) || undefined;
}

/** The forks since an earlier `forkCount`, provided that they are far too few to have gone through all pids. */
export function fewForksSince(earlier: number | undefined): number | undefined {
  if (earlier === undefined) return undefined;
  pidLimit ??= Number(readProcFile("/proc/sys/kernel/pid_max") ?? 0);
  const forks = (forkCount() ?? 0) - earlier;
  return forks > 0 && forks < pidLimit / 4 ? forks : undefined;
}

/** The pid that was handed out last, or 0 where the system does not tell. */
export function lastPid(): number {
  return Number(readProcFile("/proc/sys/kernel/ns_last_pid") ?? 0);
}
