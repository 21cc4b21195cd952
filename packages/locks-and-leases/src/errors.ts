import { DoggedError } from "@dogged/errors";
import { hostNameOf } from "@dogged/system";
import type { Holder, KeyFolder } from "./types.js";

const named = (folder: KeyFolder): string => `The lease ${JSON.stringify(folder.key)}`;

export function leaseBusy(folder: KeyFolder, waitMs: number, holder: Holder | undefined): DoggedError {
  const who = holder ? `process ${holder.owner.pid} on ${JSON.stringify(hostNameOf(holder.owner))}` : "this process";
  return new DoggedError("lease-busy", `${named(folder)} is still held by ${who} after ${waitMs} ms.`, {
    hint: "Try again when the holder has finished, or wait longer.",
  });
}

export function leaseLost(folder: KeyFolder, epoch: number): DoggedError {
  return new DoggedError("lease-lost", `${named(folder)} is no longer held at epoch ${epoch}.`, {
    hint: "Stop the work that it covered. To go on, acquire it again and read the state afresh.",
  });
}

export function leaseBound(folder: KeyFolder, identity: string): DoggedError {
  return new DoggedError("lease-bound", `${named(folder)} is already bound to ${JSON.stringify(identity)}.`, {
    hint: "Finish that work and release the lease, then acquire it again for other work.",
  });
}

export function leaseCorrupt(folder: KeyFolder, problem: string, cause: unknown): DoggedError {
  return new DoggedError("lease-corrupt", `${named(folder)} in ${folder.path} is damaged: ${problem}.`, {
    hint: `Make sure that no process is using it, then delete ${folder.path}. Its epochs will start again at 1.`,
    cause,
  });
}

export function crossDevice(folder: KeyFolder, target: string, cause: unknown): DoggedError {
  const message = `${named(folder)} cannot commit ${target}: it is on another file system.`;
  const hint = "Keep the lease directory on the same file system as the files that it guards.";
  return new DoggedError("lease-cross-device", message, { hint, cause });
}

export function invalidArgument(name: string, expected: string, received: unknown, cause?: unknown): DoggedError {
  const isObject = typeof received === "function" || (typeof received === "object" && received !== null);
  const plain = typeof received === "string" ? JSON.stringify(received) : received;
  const shown = isObject ? `a value of type ${typeof received}` : String(plain);
  return new DoggedError("invalid-argument", `Expected ${name} to be ${expected}, but got ${shown}.`, {
    hint: `Pass ${expected} as ${name}.`,
    cause,
  });
}
