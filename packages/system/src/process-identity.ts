import { execFileSync } from "node:child_process";
import { readFileSync, readlinkSync } from "node:fs";
import { hostname } from "node:os";
import { hasCode } from "@dogged/errors";

/** Names one process for all time: a pid alone is reused. */
export interface ProcessIdentity {
  /** The host name, and on Linux the pid namespace: a container cannot see its neighbour's processes. */
  readonly host: string;
  readonly boot: string;
  readonly pid: number;
  /** The start time as the system reports it. Compare it; do not parse it. */
  readonly start: string;
}

/** `unknown`: the process is on another host, so nothing can be proven. */
export type Liveness = "alive" | "dead" | "unknown";

const LINUX = process.platform === "linux";
let machine: Pick<ProcessIdentity, "host" | "boot"> | undefined;

function ask(program: string, ...args: string[]): string {
  return execFileSync(program, args, { encoding: "utf8", env: { LC_ALL: "C", TZ: "UTC" }, stdio: "pipe" }).trim();
}

function thisMachine(): Pick<ProcessIdentity, "host" | "boot"> {
  machine ??= LINUX
    ? {
        host: `${hostname()}/${readlinkSync("/proc/self/ns/pid").replace(/\D/g, "")}`,
        boot: readFileSync("/proc/sys/kernel/random/boot_id", "utf8").trim(),
      }
    : { host: hostname(), boot: ask("/usr/sbin/sysctl", "-n", "kern.bootsessionuuid") };
  return machine;
}

/** The state letter and start time of a process, or `undefined` if there is none with that pid. */
function statusOf(pid: number): { state: string; start: string } | undefined {
  try {
    if (LINUX) {
      const stat = readFileSync(`/proc/${pid}/stat`, "latin1");
      const fields = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
      return { state: fields[0] ?? "", start: fields[19] ?? "" };
    }
    const [state = "", ...start] = ask("/bin/ps", "-o", "state=,lstart=", "-p", String(pid)).split(/\s+/);
    return { state, start: start.join(" ") };
  } catch (error) {
    const psFoundNone = error instanceof Error && "status" in error && error.status === 1;
    if (psFoundNone || hasCode(error, "ENOENT", "ESRCH")) return undefined;
    throw error;
  }
}

/** The identity of a process on this machine, or `undefined` if it has ended. A zombie has ended. */
export function identifyProcess(pid: number): ProcessIdentity | undefined {
  const status = statusOf(pid);
  return status && !/^[ZX]/.test(status.state) ? { ...thisMachine(), pid, start: status.start } : undefined;
}

let self: ProcessIdentity | undefined;

export function currentProcess(): ProcessIdentity {
  self ??= { ...thisMachine(), pid: process.pid, start: statusOf(process.pid)?.start ?? "" };
  return self;
}

export function livenessOf(identity: ProcessIdentity): Liveness {
  const { host, boot } = thisMachine();
  if (identity.host !== host) return "unknown";
  if (identity.boot !== boot) return "dead";
  const running = identity.pid === process.pid ? currentProcess() : identifyProcess(identity.pid);
  return running?.start === identity.start ? "alive" : "dead";
}
