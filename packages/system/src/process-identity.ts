import { createHash } from "node:crypto";
import { type Platform, systemPlatform } from "./platform.js";

/** Names one process for all time: a pid alone is reused. */
export interface ProcessIdentity {
  /** `name`, then `/namespace` on Linux, then `#machine` where the machine has a lasting id. */
  readonly host: string;
  readonly boot: string;
  readonly pid: number;
  /** The start time as the system reports it. Compare it; do not parse it. */
  readonly start: string;
}

/** `unknown`: the process is on another machine or in another container, and nothing can be proven. */
export type Liveness = "alive" | "dead" | "unknown";

export interface Processes {
  current(): ProcessIdentity;
  /** The identity of a process that can be seen from here, or `undefined` if it has ended. A zombie has ended. */
  identify(pid: number): ProcessIdentity | undefined;
  /** Whether its pid means the same here. No other process may be signalled. */
  isVisible(identity: ProcessIdentity): boolean;
  /** As far as the process table and the machine's ids tell. `silentMs`: the age of its heartbeat, if it has one. */
  liveness(identity: ProcessIdentity, silentMs?: number): Liveness;
}

export const HEARTBEAT_MS = 5000;

function partsOf({ host }: ProcessIdentity): Record<"name" | "namespace" | "machine", string | undefined> {
  const [, name, namespace, machine] = /^(.*?)(?:\/(\d+))?(?:#([0-9a-f]{16}))?$/s.exec(host) ?? [];
  return { name, namespace, machine };
}

/** What its machine or container was called, for a message. */
export const hostNameOf = (identity: ProcessIdentity): string => partsOf(identity).name ?? "";

export function processesOn(platform: Platform, ownPid: number): Processes {
  let self: ProcessIdentity | undefined;

  function current(): ProcessIdentity {
    if (self) return self;
    const [namespace, id] = [platform.namespace(), platform.machine()];
    // The id itself is confidential, and identities are exported with their runs.
    const machine = id && createHash("sha256").update(`process identity ${id}`).digest("hex").slice(0, 16);
    const host = `${platform.name()}${namespace ? `/${namespace}` : ""}${machine ? `#${machine}` : ""}`;
    self = { host, boot: platform.boot(), pid: ownPid, start: platform.status(ownPid)?.start ?? "" };
    return self;
  }

  function identify(pid: number): ProcessIdentity | undefined {
    const status = platform.status(pid);
    return status && !/^[ZX]/.test(status.state) ? { ...current(), pid, start: status.start } : undefined;
  }

  function isVisible(identity: ProcessIdentity): boolean {
    const here = current();
    if (identity.boot !== here.boot) return false;
    return identity.host === here.host || partsOf(identity).namespace === partsOf(here).namespace;
  }

  /** Clones share a machine's id, and may share its name. But no earlier boot can have been heard from during this one. */
  function isOfEarlierBoot(identity: ProcessIdentity, silentMs: number | undefined): boolean {
    const [here, there] = [partsOf(current()), partsOf(identity)];
    const hasSameName = here.name === there.name && here.namespace === there.namespace;
    const isAlike = here.machine && there.machine ? here.machine === there.machine : hasSameName;
    if (!isAlike) return false;
    return silentMs === undefined ? hasSameName : silentMs > Math.max(platform.uptimeMs(), 3 * HEARTBEAT_MS);
  }

  function liveness(identity: ProcessIdentity, silentMs?: number): Liveness {
    if (isVisible(identity)) {
      const running = identity.pid === ownPid ? current() : identify(identity.pid);
      return running?.start === identity.start ? "alive" : "dead";
    }
    return identity.boot !== current().boot && isOfEarlierBoot(identity, silentMs) ? "dead" : "unknown";
  }

  return { current, identify, isVisible, liveness };
}

export const systemProcesses: Processes = processesOn(systemPlatform, process.pid);
export const currentProcess: Processes["current"] = systemProcesses.current;
export const identifyProcess: Processes["identify"] = systemProcesses.identify;
export const isVisible: Processes["isVisible"] = systemProcesses.isVisible;
