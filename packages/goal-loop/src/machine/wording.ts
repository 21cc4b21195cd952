import { clip, listed } from "@dogged/core/pure";

export const plural = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? "" : "s"}`;

export function listPaths(paths: readonly string[], most: number = 8): string {
  return listed(
    paths.map((path) => clip(path, 200)),
    most,
  );
}

export { howItEnded } from "@dogged/verifier/schema";

/** It stands before an agent's question in the message of a goal that is blocked. */
export const NEEDS_YOU = "The agent needs you: ";
