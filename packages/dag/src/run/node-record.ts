import type { Command, KeyedConcerns, Usage } from "@dogged/core";
import { z } from "zod";

/** In the order in which a summary counts them. */
export const NODE_STATUSES = [
  "succeeded",
  "failed",
  "cancelled",
  "skipped",
  "blocked",
  "awaiting-approval",
  "running",
  "pending",
] as const;
export type NodeStatus = (typeof NODE_STATUSES)[number];

/** The workspace's snapshots around one stretch of a node's work. */
export interface Span {
  readonly before: string;
  readonly after: string;
  /** What the node changed between them. */
  readonly changed: readonly string[];
  readonly endedAt: number;
}

/** All that a run knows of one node. Times are milliseconds since the Unix epoch. */
export interface NodeRecord {
  status: NodeStatus;
  /** Inside an `each`: the item that it works on, in a few words. */
  item?: string | undefined;
  /** A failure's category. For a skipped node: `condition`, `failure` or `cancelled`. */
  reason?: string | undefined;
  message?: string | undefined;
  hint?: string | undefined;
  /** It failed, and that was allowed. */
  allowed?: true | undefined;
  /** The hash of its definition, and of the values that its templates and condition read. */
  definition?: string | undefined;
  inputs?: string | undefined;
  output?: unknown;
  /** Over all its tries. A group has those of the nodes inside it too. */
  changed?: string[] | undefined;
  /** One for each try that took snapshots. */
  spans?: Span[] | undefined;
  usage?: Usage | undefined;
  /** Agent calls. */
  calls?: number | undefined;
  startedAt?: number | undefined;
  endedAt?: number | undefined;
  /**
   * What its kind adds: `review`, `files`, `child`, `concerns`, `requests`, `attempts`, `stopReason`,
   * `toolCalls`, `stderr`, `worktree`. The run adds `permanent`, and `strayed` for a change outside `writes` that
   * stays in the workspace.
   */
  details?: Readonly<Record<string, unknown>> | undefined;
  /** What its steps have raised, so that a rerun which reuses it has them too. */
  concerns?: KeyedConcerns[] | undefined;
  /** For a reused node, the run that did the work. */
  origin?: string | undefined;
  /** For a node that was reset and then reused after all: those of its changes that this run made again. */
  restored?: readonly string[] | undefined;
  /** How often it was set back to be tried again, and how many of those retries the latest resume has used. */
  reopened?: number | undefined;
  retries?: number | undefined;
  /** Why the try before this one failed. */
  lastFailure?: string | undefined;
  /** The passes of its body whose failed nodes a retry runs again. */
  passes?: readonly string[] | undefined;
  /** How it holds the workspace while it runs. */
  holds?: "read" | "shared" | "exclusive" | undefined;
  /** What the latest resume passed on to its child run. */
  amendments?: Readonly<Record<string, unknown>> | undefined;
  /** What a person has told this try's child run. */
  commands?: readonly Command[] | undefined;
  /** This try has asked for approval. */
  asked?: true | undefined;
  /** The nodes that this try shares an agent call with; the first one's steps make the call. */
  batch?: readonly string[] | undefined;
}

const hasStatus = z.object({ status: z.string() });

/** A record that is taken over from an earlier run, whose fold has made it. */
export const reusedRecordSchema = z.custom<NodeRecord>((record) => hasStatus.safeParse(record).success);
