import { mkdirSync } from "node:fs";
import type { Attempt } from "@dogged/core";
import { openSnapshots, type SnapshotRules, type Snapshots } from "@dogged/workspace";

const EVERYTHING: SnapshotRules = {
  version: 1,
  ignore: [{ folder: "", patterns: ["node_modules"] }],
  ignoreCase: false,
  tracked: [],
  repositories: [],
  include: [],
  exclude: [],
};

/** Snapshots of the directory that holds a goal's work. The project's ignore rules do not hide artifacts. */
export function workSnapshots(attempt: Attempt, directory: string): Snapshots {
  if (directory !== attempt.artifacts) return attempt.snapshots(directory);
  // The worker may have removed it.
  mkdirSync(directory, { recursive: true, mode: 0o700 });
  return openSnapshots({ root: directory, store: attempt.snapshots().store, rules: EVERYTHING });
}
