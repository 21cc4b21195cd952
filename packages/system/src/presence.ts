// Containers that share a directory cannot see each other's processes. So a process holds a named pipe open there, and
// the kernel, which closes it at the process's death, tells anyone whether it is still held.
import { spawnSync } from "node:child_process";
import { createHash, randomUUID } from "node:crypto";
import { closeSync, constants, existsSync, mkdirSync, openSync, renameSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { hasCode } from "@dogged/errors";
import { makeDirectory, writeDurably } from "./durable.js";
import { ifPresent } from "./failures.js";
import { currentProcess, type Liveness, type ProcessIdentity, systemProcesses } from "./process-identity.js";

/** `self`: the process. `family`: it, and whichever of its children it has given the pipe to. */
export type Scope = "self" | "family";

export interface Presence {
  /** The open pipe, if one could be made. */
  readonly fd: number | undefined;
  /** Removes the pipe. Call it once no record names this process as a holder of anything. */
  end(): void;
}

const directories = new Set<string>();
const held = new Map<string, { readonly fd: number | undefined; users: number }>();

function pathOf(directory: string, { host, boot, pid, start }: ProcessIdentity, ending: string): string {
  const digest = createHash("sha256").update(JSON.stringify([host, boot, start]));
  return join(directory, `${pid}-${digest.digest("hex").slice(0, 24)}.${ending}`);
}

/** Two mounts of one network folder do not share a pipe. They differ in their device, so that is part of the name. */
const pipeOf = (directory: string, identity: ProcessIdentity, scope: Scope): string =>
  pathOf(directory, identity, `${scope}-${statSync(directory).dev}`);

function openPipe(directory: string, path: string): number | undefined {
  const staged = join(directory, `.${randomUUID()}.tmp`);
  // Without a pipe, this process is `unknown` to other containers, which is safe.
  if (spawnSync("mkfifo", ["-m", "600", staged], { stdio: "ignore", env: {} }).status !== 0) return undefined;
  const fd = openSync(staged, constants.O_RDONLY | constants.O_NONBLOCK);
  renameSync(staged, path);
  return fd;
}

/** Has `livenessOf` consult `directory` about processes that cannot be seen from here. It touches no file. */
export function consultPresence(directory: string): void {
  directories.add(directory);
}

/** Lets other containers on this machine tell, through `directory`, whether this process lives. */
export function showPresence(directory: string, scope: Scope = "self"): Presence {
  if (process.platform !== "linux") return { fd: undefined, end: () => undefined };
  mkdirSync(directory, { recursive: true, mode: 0o700 });
  const path = pipeOf(directory, currentProcess(), scope);
  const pipe = held.get(path) ?? { fd: openPipe(directory, path), users: 0 };
  held.set(path, pipe);
  pipe.users++;
  let hasEnded = false;
  return {
    fd: pipe.fd,
    end(): void {
      if (hasEnded) return;
      hasEnded = true;
      if (--pipe.users > 0) return;
      held.delete(path);
      rmSync(path, { force: true });
      if (pipe.fd !== undefined) closeSync(pipe.fd);
    },
  };
}

/** Records a person's word that a process, and all that it started, is gone. It never outweighs proof of life. */
export async function declareDead(directory: string, identity: ProcessIdentity): Promise<void> {
  await makeDirectory(directory);
  await writeDurably(pathOf(directory, identity, "dead"), `${JSON.stringify(identity)}\n`);
}

function probe(directory: string, identity: ProcessIdentity, scope: Scope): Liveness {
  const open = (): number => openSync(pipeOf(directory, identity, scope), constants.O_WRONLY | constants.O_NONBLOCK);
  try {
    const fd = identity.boot === currentProcess().boot ? ifPresent(open, "EACCES", "EPERM", "EROFS") : undefined;
    if (fd === undefined) return "unknown";
    closeSync(fd);
    return "alive";
  } catch (error) {
    if (hasCode(error, "ENXIO")) return "dead";
    throw error;
  }
}

/** Whether the process, or a child that it gave its pipe to, provably lives in a container of this machine. */
export function hasLivingFamily(identity: ProcessIdentity): boolean {
  return [...directories].some((directory) => probe(directory, identity, "family") === "alive");
}

/** With `family`, a process out of sight is `dead` only with its children, and otherwise `unknown`. */
export function livenessOf(identity: ProcessIdentity, scope: Scope = "self"): Liveness {
  const seen = systemProcesses.liveness(identity);
  if (seen !== "unknown") return seen;
  for (const directory of directories) {
    const own = probe(directory, identity, "self");
    if (own === "alive") return own;
    if ((scope === "self" ? own : probe(directory, identity, scope)) === "dead") return "dead";
    if (existsSync(pathOf(directory, identity, "dead"))) return "dead";
  }
  return "unknown";
}
