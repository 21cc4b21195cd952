import type { RerunRequest } from "./input.js";

export type BlockerCode =
  "snapshot-missing" | "workspace-drift" | "parent-facts-invalid" | "reset-too-narrow" | "consent-required";

export type ReasonCode =
  | BlockerCode
  | "workspace-drift-scoped"
  | "workspace-drift-accepted"
  | "definition-changed"
  | "approval-asked-again"
  | "writer-reset"
  | "external-effects-reset"
  | "hand-edit-at-risk"
  | "nothing-to-rerun";

export interface Blocker {
  readonly code: BlockerCode;
  /** For people. It names the first few nodes and paths, quoted. */
  readonly message: string;
  readonly nodes: readonly string[];
  readonly paths: readonly string[];
}

/** The first that applies, in this order. */
export type NodeReason =
  | "record-invalid"
  | "failed"
  | "cancelled"
  | "skipped-by-failure"
  | "unfinished"
  | "redefined"
  | "stale"
  | "always-run"
  | "requested"
  | "descendant"
  | "succeeded"
  | "skipped-by-condition";

export interface NodePlan {
  readonly id: string;
  /** `blocked`: it can be neither reused nor, as requested, reset. */
  readonly action: "reset" | "reuse" | "blocked";
  readonly reason: NodeReason;
  /** For `stale`: one drifted path that it reads, or a missing output. */
  readonly path?: string;
  /** For `descendant`: one of its needs that has to run again. */
  readonly after?: string;
  /** It is reset, but its result may be kept if its inputs and the files it reads turn out identical. */
  readonly mayReuse: boolean;
}

export type Verdict = "accepted" | "missing-output" | "amends-output" | "input" | "in-reset-writes" | "unclaimed";

export interface DriftVerdict {
  readonly path: string;
  readonly verdict: Verdict;
  /** One node that the verdict rests on: the writer, or for `input` a reader. */
  readonly node?: string;
  /** A reset node that writes this path, and so may overwrite the edit. */
  readonly atRiskFrom?: string;
}

export type Risk = "low" | "medium" | "high";

export interface Suggestion {
  /** `decide`: `request` accepts drift or gives consent, which is a person's call. `none`: nothing would run. */
  readonly action: "rerun" | "widen" | "start-anew" | "decide" | "none";
  /** The nearest request that is not blocked. */
  readonly request: { readonly [Key in keyof RerunRequest]-?: NonNullable<RerunRequest[Key]> };
}

/** Plain JSON. Nodes and paths keep the order of the input. */
export interface Plan {
  readonly ok: boolean;
  readonly reset: readonly string[];
  readonly reused: readonly string[];
  /** The blockers' codes come first. */
  readonly reasons: readonly ReasonCode[];
  readonly drift: readonly DriftVerdict[];
  readonly nodes: readonly NodePlan[];
  readonly blockers: readonly Blocker[];
  readonly risk: Risk;
  readonly suggestion: Suggestion;
  /** The sums over the reused nodes. */
  readonly saved: { readonly calls: number; readonly cost: number };
}
