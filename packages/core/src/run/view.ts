import { totalTokens, type Usage } from "../agent/usage.js";
import { topRunId } from "../store/run-ids.js";
import type { Outcome } from "./events.js";
import type { RunKind } from "./kind.js";
import type { Limits } from "./limits.js";
import { type RunState, type StepRef, wakeTime } from "./state.js";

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

export interface ViewFacts {
  /** Absent if no runner is alive. */
  readonly pid: number | undefined;
  readonly now: number;
  readonly artifacts: string;
  whereabouts?(step: StepRef): string | undefined;
}

const iso = (at: number): string => new Date(at).toISOString();

type Standing = Pick<RunView, "status" | "reason" | "message" | "hint" | "wakeAt">;

function standing(state: RunState, { pid, now }: ViewFacts): Standing {
  if (state.outcome) return state.outcome;
  const wakeAt = wakeTime(state) ?? 0;
  const waits = wakeAt > now;
  if (pid === undefined) {
    return {
      status: "interrupted",
      reason: "runner-died",
      message: "Its runner is gone. Finished work is kept, and a step that still runs will be adopted.",
      hint: `dogged resume ${state.id}`,
      ...(waits && { wakeAt: iso(wakeAt) }),
    };
  }
  if (!waits) return { status: "running" };
  const reason = Object.values(state.holds).some((until) => until > now) ? "usage-limit" : "timer";
  return { status: "waiting", reason, message: `It carries on by itself at ${iso(wakeAt)}.`, wakeAt: iso(wakeAt) };
}

/** A run inside another is resumed only through the run that a user started. */
function resumedFromTop(given: Standing, id: string): Standing {
  const hint = given.hint?.replaceAll(`dogged resume ${id}`, `dogged resume ${topRunId(id)}`);
  return hint === undefined ? given : { ...given, hint };
}

export function viewOf(state: RunState, kind: RunKind, facts: ViewFacts): RunView {
  const view = wholeView(state, kind, facts);
  const isApplied = view.hint === `dogged apply ${state.id}` && view.worktree === undefined;
  return isApplied ? { ...view, hint: undefined } : view;
}

function wholeView(state: RunState, kind: RunKind, facts: ViewFacts): RunView {
  return {
    id: state.id,
    kind: state.kind,
    title: state.title,
    ...resumedFromTop(standing(state, facts), state.id),
    ...(state.worktree && !state.worktree.removed && { worktree: state.worktree.directory }),
    ...(state.undone.length > 0 && { undone: state.undone, undonePatches: state.patches }),
    ...(state.noticed.length > 0 && { noticed: state.noticed }),
    ...kind.view?.(state),
    createdAt: iso(state.createdAt),
    updatedAt: iso(state.updatedAt),
    workspace: state.workspace,
    artifacts: facts.artifacts,
    parent: state.parent,
    labels: state.labels,
    ...(state.imported && { imported: true, hint: `dogged logs ${state.id}` }),
    pid: state.outcome ? undefined : facts.pid,
    usage: state.usage,
    tokens: totalTokens(state.usage),
    calls: state.calls,
    timeMs: state.timeMs,
    limits: state.limits,
    openSteps: Object.values(state.open).map(({ step, attempt, label, startedAt }) => ({
      step,
      attempt,
      label,
      startedAt: iso(startedAt),
      ...(state.remote && { whereabouts: facts.whereabouts?.({ step, attempt }) }),
    })),
  };
}

/** Whether a runner is at work on it, or waiting to be. */
export function isActive(status: RunStatus): boolean {
  return status === "running" || status === "waiting";
}
