import { type Approval, clip, type RunStatus, type RunView } from "@dogged/core";
import type { NodeView } from "@dogged/dag";
import { type ErrorData, hasCode, isDoggedError } from "@dogged/errors";
import type { Session } from "../session.js";

/** A run in a list. Its size does not grow with the run's. */
export interface RunSummary extends Pick<RunView, "id" | "kind" | "title" | "createdAt" | "updatedAt" | "imported"> {
  readonly status: RunStatus;
  /** The first approval or question that waits for a person. */
  readonly asks?: string | undefined;
  readonly message?: string | undefined;
  readonly tokens: number;
  readonly cost?: number | undefined;
  readonly timeMs: number;
  readonly turns?: number | undefined;
  /** How many top-level nodes have each status. */
  readonly nodeCounts?: Readonly<Record<string, number>> | undefined;
  readonly rerunOf?: string | undefined;
}

export interface UnreadableRun {
  readonly id: string;
  readonly error: ErrorData;
}

interface KindFields {
  readonly turns?: number;
  readonly nodes?: Readonly<Record<string, NodeView>>;
  readonly lineage?: readonly string[];
  readonly approvals?: readonly Pick<Approval, "message">[];
  readonly questions?: readonly { readonly body: string }[];
}

function countNodes(nodes: Readonly<Record<string, NodeView>>): Record<string, number> {
  const counts: Record<string, number> = {};
  for (const [id, { status }] of Object.entries(nodes)) {
    if (!id.includes("/")) counts[status] = (counts[status] ?? 0) + 1;
  }
  return counts;
}

export function summarize(view: RunView, { runtime }: Session): RunSummary {
  const { id, kind, title, status, message, createdAt, updatedAt, imported, tokens, usage, timeMs } = view;
  const { turns, nodes, lineage, approvals, questions } = view as KindFields;
  // Masked first: a cut could split a secret.
  const brief = (text: string | undefined): string | undefined => text && clip(runtime.host.redact(text), 300);
  return {
    ...{ id, kind, title, status, createdAt, updatedAt, imported, tokens, cost: usage.cost, timeMs, turns },
    asks: brief(approvals?.[0]?.message ?? questions?.[0]?.body),
    message: brief(message),
    nodeCounts: nodes && countNodes(nodes),
    rerunOf: lineage?.[0],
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
