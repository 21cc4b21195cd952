import { clip, listed } from "@dogged/core/pure";
import type { CheckResult } from "./events.js";

export const plural = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? "" : "s"}`;

export function listPaths(paths: readonly string[], most: number = 8): string {
  return listed(
    paths.map((path) => clip(path, 200)),
    most,
  );
}

export function howItEnded({ outcome, exitCode }: CheckResult): string {
  if (outcome === "exited") return exitCode === null ? "killed by a signal" : `exit code ${exitCode}`;
  return { timeout: "timed out", cancelled: "stopped", lost: "lost", "not-started": "could not be started" }[outcome];
}
