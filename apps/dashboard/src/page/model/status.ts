import type { RunStatus } from "@dogged/sdk";

export type Tone = "good" | "bad" | "warn" | "busy" | "idle";

const TONES = new Map(
  Object.entries({
    good: ["succeeded", "done", "accepted", "passed", "approve"],
    bad: ["failed", "rejected", "unreadable", "request-changes"],
    warn: ["awaiting-approval", "blocked", "budget-limited", "interrupted", "paused", "returned"],
    busy: ["running", "waiting", "claimed"],
  }).flatMap(([tone, statuses]) => statuses.map((status) => [status, tone as Tone])),
);

/** For the status of a run, a node, a task, a step, a turn or a check. */
export const toneOf = (status: string): Tone => TONES.get(status) ?? "idle";

export const isActive = (status: RunStatus): boolean => status === "running" || status === "waiting";

export const isFinal = (status: RunStatus): boolean => ["succeeded", "cancelled", "superseded"].includes(status);

export const NODE_STATUSES = [
  "succeeded",
  "done",
  "failed",
  "blocked",
  "awaiting-approval",
  "interrupted",
  "running",
  "cancelled",
  "skipped",
  "pending",
] as const;
