import type { Outcome } from "./events.js";
import type { Limits } from "./limits.js";
import type { Usage } from "./usage.js";

/** How a run stopped, or else what it is doing. `interrupted`: its runner died, and it can be resumed. */
export type RunStatus = Outcome["status"] | "running" | "waiting" | "interrupted";

/** A run as users see it. Its kind adds fields: `turns` for a goal, `nodes` for a graph. */
export interface RunView {
  readonly id: string;
  readonly kind: string;
  readonly title: string;
  readonly status: RunStatus;
  readonly reason?: string | undefined;
  readonly message?: string | undefined;
  readonly hint?: string | undefined;
  /** Times are ISO 8601. */
  readonly createdAt: string;
  readonly updatedAt: string;
  readonly wakeAt?: string | undefined;
  readonly workspace: string;
  /** The folder that holds its work until that is applied. */
  readonly worktree?: string | undefined;
  /** The files in which Dogged undid a change, and the patches that keep those changes. */
  readonly undone?: readonly string[] | undefined;
  readonly undonePatches?: readonly string[] | undefined;
  /** Files that changed during a step that may not change them, and were left as they are. */
  readonly noticed?: readonly string[] | undefined;
  readonly artifacts: string;
  readonly parent?: string | undefined;
  /** It came from `dogged import`, and can only be read. */
  readonly imported?: boolean | undefined;
  readonly labels: Readonly<Record<string, string>>;
  /** The process that drives it. */
  readonly pid?: number | undefined;
  readonly usage: Usage;
  readonly tokens: number;
  readonly calls: number;
  readonly timeMs: number;
  readonly limits: Limits;
  readonly openSteps: readonly {
    step: string;
    attempt: number;
    label?: string | undefined;
    startedAt: string;
    /** For a step on another machine: where it is, and what it is doing. */
    whereabouts?: string | undefined;
  }[];
  readonly [field: string]: unknown;
}
