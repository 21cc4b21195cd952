import type { Coverage } from "./coverage.js";
import type { Objects } from "./objects.js";
import type { SnapshotRules } from "./rules.js";
import type { Scanner } from "./scanner.js";

/** Told of a write to the root, as the trees before and after it, before a file is touched. Its result is called at the end. */
export type WriteListener = (write: { readonly before: string; readonly after: string }) => () => void;

/** What the operations on one root work with. */
export interface Context {
  readonly root: string;
  readonly objects: Objects;
  readonly coverage: Coverage;
  readonly scanner: Scanner;
  /** With the store among the excluded folders, if it lies in the root. */
  readonly rules: SnapshotRules;
  readonly onWrite: WriteListener | undefined;
}
