// Containers and machines that share a directory cannot see each other's processes. So a process holds a named pipe open
// there, for the containers of its machine, and keeps a heartbeat, for clones of its machine.
import { existsSync, mkdirSync } from "node:fs";
import { makeDirectory, writeDurably } from "./durable.js";
import { holdPipe, type Presence, pathOf, probePipe, type Scope, silenceOf, startHeartbeat } from "./presence-files.js";
import { currentProcess, type Liveness, type ProcessIdentity, systemProcesses } from "./process-identity.js";

export type { Presence, Scope };

const directories = new Set<string>();
const held = new Map<string, { readonly shown: Presence; users: number }>();

/** Has `livenessOf` consult `directory` about processes that cannot be seen from here. It touches no file. */
export function consultPresence(directory: string): void {
  directories.add(directory);
}

function showSelf(directory: string): Presence {
  // The heartbeat comes first: its file tells a sweep whose the pipe is.
  const heartbeat = startHeartbeat(directory);
  const pipe = holdPipe(directory, "self");
  return {
    fd: pipe.fd,
    end(): void {
      pipe.end();
      heartbeat.end();
    },
  };
}

/** Lets other containers and machines tell, through `directory`, whether this process lives. */
export function showPresence(directory: string, scope: Scope = "self"): Presence {
  mkdirSync(directory, { recursive: true, mode: 0o700 });
  const key = pathOf(directory, currentProcess(), scope);
  const entry = held.get(key) ?? {
    shown: scope === "self" ? showSelf(directory) : holdPipe(directory, scope),
    users: 0,
  };
  held.set(key, entry);
  entry.users++;
  let hasEnded = false;
  return {
    fd: entry.shown.fd,
    end(): void {
      if (hasEnded) return;
      hasEnded = true;
      if (--entry.users > 0) return;
      held.delete(key);
      entry.shown.end();
    },
  };
}

/** Records a person's word that a process, and all that it started, is gone. It never outweighs proof of life. */
export async function declareDead(directory: string, identity: ProcessIdentity): Promise<void> {
  await makeDirectory(directory);
  await writeDurably(pathOf(directory, identity, "dead"), `${JSON.stringify(identity)}\n`);
}

/** Whether the process, or a child that it gave its pipe to, provably lives in a container of this machine. */
export function hasLivingFamily(identity: ProcessIdentity): boolean {
  return [...directories].some((directory) => probePipe(directory, identity, "family") === "alive");
}

function byMachine(identity: ProcessIdentity, overdueMs: number | undefined): Liveness {
  if (identity.boot === currentProcess().boot) return systemProcesses.liveness(identity);
  const silences = [...directories].flatMap((directory) => silenceOf(directory, identity) ?? []);
  if (silences.length > 0) return systemProcesses.liveness(identity, Math.min(...silences));
  const seen = systemProcesses.liveness(identity);
  return seen === "unknown" ? systemProcesses.liveness(identity, overdueMs) : seen;
}

/**
 * With `family`, a process out of sight is `dead` only with its children, and otherwise `unknown`. `overdueMs` is the age
 * of a heartbeat that the caller has found to have stopped. It stands in for that of a process which shows no presence.
 */
export function livenessOf(identity: ProcessIdentity, scope: Scope = "self", overdueMs?: number): Liveness {
  const seen = byMachine(identity, overdueMs);
  if (seen !== "unknown") return seen;
  for (const directory of directories) {
    const own = probePipe(directory, identity, "self");
    if (own === "alive") return own;
    if ((scope === "self" ? own : probePipe(directory, identity, scope)) === "dead") return "dead";
    if (existsSync(pathOf(directory, identity, "dead"))) return "dead";
  }
  return "unknown";
}
