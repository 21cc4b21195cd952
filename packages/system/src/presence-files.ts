// The files by which a process shows that it lives. All of one process's begin with the same name.
import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import * as fs from "node:fs";
import { join } from "node:path";
import { hasCode } from "@dogged/errors";
import { ifPresent } from "./failures.js";
import { currentProcess, HEARTBEAT_MS, type Liveness, type ProcessIdentity } from "./process-identity.js";

/** `self`: the process. `family`: it, and whichever of its children it has given the pipe to. */
export type Scope = "self" | "family";

export interface Presence {
  /** The open pipe, if one could be made. */
  readonly fd: number | undefined;
  /** Removes its files. Call it once no record names this process as a holder of anything. */
  end(): void;
}

/** Linux's numbers for ext2 to ext4, XFS, Btrfs, ZFS, F2FS, tmpfs and overlayfs, which one machine at a time can mount. */
const LOCAL_DISKS = [0xef53, 0x58465342, 0x9123683e, 0x2fc12fc1, 0xf2f52010, 0x01021994, 0x794c7630];
const DENIED = ["EACCES", "EPERM", "EROFS"];

export function stemOf({ host, boot, pid, start }: ProcessIdentity): string {
  const digest = createHash("sha256").update(JSON.stringify([host, boot, start]));
  return `${pid}-${digest.digest("hex").slice(0, 24)}`;
}

export const pathOf = (directory: string, identity: ProcessIdentity, ending: string): string =>
  join(directory, `${stemOf(identity)}.${ending}`);

/** Two mounts of one network folder do not share a pipe. They differ in their device, so that is part of the name. */
const pipeOf = (directory: string, identity: ProcessIdentity, scope: Scope): string =>
  pathOf(directory, identity, `${scope}-${fs.statfsSync(directory).type}-${fs.statSync(directory).dev}`);

/** The kernel closes the pipe at the process's death, and tells anyone whether it is still held. */
export function holdPipe(directory: string, scope: Scope): Presence {
  const path = pipeOf(directory, currentProcess(), scope);
  const staged = `${path}.tmp`;
  // Without a pipe, this process is `unknown` to other containers, which is safe.
  if (
    process.platform !== "linux" ||
    spawnSync("mkfifo", ["-m", "600", staged], { stdio: "ignore", env: {} }).status !== 0
  )
    return { fd: undefined, end: () => undefined };
  const fd = fs.openSync(staged, fs.constants.O_RDONLY | fs.constants.O_NONBLOCK);
  fs.renameSync(staged, path);
  return {
    fd,
    end(): void {
      fs.rmSync(path, { force: true });
      fs.closeSync(fd);
    },
  };
}

/** A pipe tells of this kernel alone. So one of another boot counts only if it was made on a disk of this machine. */
export function probePipe(directory: string, identity: ProcessIdentity, scope: Scope): Liveness {
  const open = (): number | undefined =>
    identity.boot === currentProcess().boot || LOCAL_DISKS.includes(fs.statfsSync(directory).type)
      ? fs.openSync(pipeOf(directory, identity, scope), fs.constants.O_WRONLY | fs.constants.O_NONBLOCK)
      : undefined;
  try {
    const fd = ifPresent(open, ...DENIED);
    if (fd === undefined) return "unknown";
    fs.closeSync(fd);
    return "alive";
  } catch (error) {
    if (hasCode(error, "ENXIO")) return "dead";
    throw error;
  }
}

/** Keeps a file that holds this process's identity, and whose time is that of its last heartbeat. */
export function startHeartbeat(directory: string): Presence {
  const path = pathOf(directory, currentProcess(), "beat");
  const write = (): void => fs.writeFileSync(path, JSON.stringify(currentProcess()), { mode: 0o600 });
  ifPresent(write, "ENOSPC", "EDQUOT");
  // A beat that fails is made up for by the next.
  const beat = (): void => fs.utimes(path, new Date(), new Date(), () => undefined);
  const timer = setInterval(beat, HEARTBEAT_MS).unref();
  return {
    fd: undefined,
    end(): void {
      clearInterval(timer);
      fs.rmSync(path, { force: true });
    },
  };
}

/** The age of a process's last heartbeat, if it has one in `directory`. */
export function silenceOf(directory: string, identity: ProcessIdentity): number | undefined {
  // Opening a file makes a network mount ask its server for the time.
  const fd = ifPresent(() => fs.openSync(pathOf(directory, identity, "beat"), "r"), ...DENIED);
  if (fd === undefined) return undefined;
  try {
    return Date.now() - fs.fstatSync(fd).mtimeMs;
  } finally {
    fs.closeSync(fd);
  }
}
