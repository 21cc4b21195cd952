import { DoggedError, isDoggedError, messageOf } from "@dogged/errors";

/** Runs disk work, and gives a failure of it a code and a hint. */
export async function guardWrite<T>(path: string, work: () => Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    if (isDoggedError(error)) throw error;
    throw new DoggedError("store-write-failed", `Could not write to ${path}: ${messageOf(error)}`, {
      hint: "Fix the cause, such as a full disk, and try again.",
      cause: error,
    });
  }
}
