import { hasCode, ignoring } from "@dogged/errors";

export { ignoring };

const ignoreMissing = ignoring("ENOENT", "ENOTDIR");

/** The value of `work`, or `undefined` if it failed because a path does not exist. */
export function unlessMissing<T>(work: Promise<T>): Promise<T | undefined> {
  return Promise.resolve(work).catch(ignoreMissing);
}

/** `unlessMissing`, for work that is not asynchronous. `codes` are more failures that count as an absence. */
export function ifPresent<T>(work: () => T, ...codes: readonly string[]): T | undefined {
  try {
    return work();
  } catch (error) {
    return hasCode(error, ...codes) ? undefined : ignoreMissing(error);
  }
}

/** `ifPresent`, for work that goes on without a path which may not be read, or cannot be. */
export function ifReadable<T>(work: () => T): T | undefined {
  return ifPresent(work, "EACCES", "EPERM", "EISDIR", "ELOOP", "ENAMETOOLONG", "ERR_INVALID_ARG_VALUE");
}

/** If `work` fails, `undo` runs. The failure of `work` is the one that is reported, even if `undo` fails too. */
export async function undoOnFailure<T>(work: () => T | Promise<T>, undo: () => unknown): Promise<T> {
  try {
    return await work();
  } catch (error) {
    await Promise.allSettled([undo()]);
    throw error;
  }
}
