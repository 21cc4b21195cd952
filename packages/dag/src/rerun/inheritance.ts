import type { Verified } from "@dogged/core";
import type { NodeRecord } from "../run/node-record.js";
import type { PlannedFiles } from "./steps.js";

/** One change to some files. */
export interface Edit {
  /** The top-level nodes that made it, or may have as they ran side by side. None for a hand edit. */
  readonly nodes: readonly string[];
  readonly paths: readonly string[];
  /** A snapshot that holds the paths as they were before. */
  readonly before: string;
  /** Seen while a command without `writes` ran. A person may well have been editing meanwhile, so it is never undone. */
  readonly undeclared?: true | undefined;
  /** Those of the paths that the rerun rolls back. */
  readonly undo?: readonly string[] | undefined;
}

/** What a rerun gets from its parent, beside the results that it reuses. It is frozen in the run's input. */
export interface Inheritance {
  /** For people: what is reset, and which files have changed. */
  readonly summary: string;
  /** Absent if no node has touched the files yet, or if a snapshot is lost. */
  readonly files?: PlannedFiles | undefined;
  /** Changes that need not stop the run from beginning. */
  readonly acceptDrift: readonly string[];
  /** Every change in the lineage that still stands, oldest first. */
  readonly history: readonly Edit[];
  /** Results of reset nodes that hold after all if their inputs and files turn out identical, by id. */
  readonly candidates: Readonly<Record<string, NodeRecord>>;
  /** The checks that had passed in the parent. Those of the nodes that are reused still count. */
  readonly verified?: readonly Verified[] | undefined;
  /** For every agent node that runs. */
  readonly feedback?: string | undefined;
  /** How many reruns in a row `recover` has brought about, this one included. */
  readonly recoveries: number;
}
