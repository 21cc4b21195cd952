import { DoggedError, messageOf } from "@dogged/errors";

export function logMissing(directory: string): DoggedError {
  return new DoggedError("log-missing", `There is no log at ${directory}.`, {
    hint: "Check the path. openLog creates a log.",
  });
}

export function logDamaged(path: string, offset: number, problem: string): DoggedError {
  return new DoggedError("log-damaged", `The log is damaged at byte ${offset} of ${path}: ${problem}.`, {
    hint: "Restore that file from a backup. Nothing was changed or skipped.",
  });
}

export function cursorInvalid(directory: string): DoggedError {
  return new DoggedError("cursor-invalid", `The cursor names no entry of the log at ${directory}.`, {
    hint: "It is from another log, or this log was cut or replaced. Read from the start.",
  });
}

export function writeFailed(path: string, cause: unknown): DoggedError {
  return new DoggedError("log-write-failed", `Could not write to ${path}: ${messageOf(cause)}`, {
    hint: "Fix the cause, such as a full disk. Then close the log, open it again, and read it to see which events were stored.",
    cause,
  });
}
