import { clip, type Outstanding, type RunStatus, type RunView } from "@dogged/core";
import { type ErrorData, hasCode, isDoggedError } from "@dogged/errors";
import type { Session } from "../session.js";
import { caveatsOf, leftWorkOf } from "./outstanding.js";

/** A run in a list. Its size does not grow with the run's. */
export interface RunSummary extends Pick<RunView, "id" | "kind" | "title" | "createdAt" | "updatedAt" | "imported"> {
  readonly status: RunStatus;
  /** The first approval or question that waits for a person. */
  readonly asks?: string | undefined;
  readonly message?: string | undefined;
  /** How many it has. */
  readonly concerns: number;
  /** As far as its journal tells: git is not asked, so there is no `work` but `apply`. */
  readonly outstanding: Outstanding;
  readonly tokens: number;
  readonly cost?: number | undefined;
  /** Some of the cost is an estimate. */
  readonly estimated?: boolean | undefined;
  readonly timeMs: number;
  readonly progress?: string | undefined;
  readonly turns?: number | undefined;
  /** How many of its parts have each status. */
  readonly nodeCounts?: Readonly<Record<string, number>> | undefined;
  readonly rerunOf?: string | undefined;
  /** It revises the work of `rerunOf`, and does not repeat it. */
  readonly isFollowUp?: boolean | undefined;
}

export interface UnreadableRun {
  readonly id: string;
  readonly error: ErrorData;
}

export function summarize(view: RunView, { runtime }: Session): RunSummary {
  const { id, kind, title, status, message, createdAt, updatedAt, imported, tokens, usage, timeMs } = view;
  const { progress, counts, lineage, approvals, questions } = view.overview;
  // Masked first: a cut could split a secret.
  const brief = (text: string | undefined): string | undefined => text && clip(runtime.host.redact(text), 300);
  return {
    ...{ id, kind, title, status, createdAt, updatedAt, imported, tokens, cost: usage.cost, timeMs, progress },
    estimated: usage.estimated,
    turns: typeof view.turns === "number" ? view.turns : undefined,
    asks: brief(approvals[0]?.message ?? questions[0]?.body),
    message: brief(message),
    concerns: view.concerns.length,
    outstanding: { ...caveatsOf(view), ...(leftWorkOf(view)?.worktree && { work: "apply" }) },
    nodeCounts: counts,
    rerunOf: lineage?.[0],
    isFollowUp: view.follows ? true : undefined,
  };
}

/** `undefined` for a run that is gone, or not yet created. */
export async function readSummary(session: Session, id: string): Promise<RunSummary | UnreadableRun | undefined> {
  try {
    return summarize(await session.runtime.status(id), session);
  } catch (error) {
    if (!isDoggedError(error)) throw error;
    return hasCode(error, "unknown-run") ? undefined : { id, error: error.toJSON() };
  }
}
