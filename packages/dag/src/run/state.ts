import { type Approvals, approvalEventSchema, type ProfileRequest, type Usage } from "@dogged/core";
import { z } from "zod";
import type { Workflow } from "../graph.js";
import type { Inheritance } from "../rerun/inheritance.js";

export type NodeStatus = "pending" | "running" | "succeeded" | "failed" | "skipped" | "cancelled" | "awaiting-approval";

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
   * What its kind adds: `review`, `files`, `child`, `attempts`, `stopReason`, `toolCalls`, `stderr`, `worktree`. The run
   * adds `permanent`, and `strayed` for a change outside `writes` that stays in the workspace.
   */
  details?: Readonly<Record<string, unknown>> | undefined;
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
  /** This try has asked for approval. */
  asked?: true | undefined;
  /** The nodes that this try shares an agent call with; the first one's steps make the call. */
  batch?: readonly string[] | undefined;
}

export interface DagData {
  /** By id. A node inside a group has a path for its id, and appears once its pass has begun. */
  readonly nodes: Record<string, NodeRecord>;
  readonly approvals: Approvals;
  /** The workspace when the run began, when it last ran out of work, and as last seen. Absent if no node touches the files. */
  readonly trees: { start?: string; end?: string; last?: string };
  /** The runs that this one reruns, nearest first. */
  readonly lineage: readonly string[];
  output?: unknown;
}

export interface DagInput extends Workflow {
  readonly args: Readonly<Record<string, string>>;
  /** What the request chose, for compiling the file again. */
  readonly agent: Pick<ProfileRequest, "agent" | "agentCmd" | "model">;
  /** Results taken over from an earlier run, by id. */
  readonly reused?: Readonly<Record<string, NodeRecord>> | undefined;
  /** Text for the prompts of a node, or of the nodes inside a group, by id. */
  readonly feedback?: Readonly<Record<string, string>> | undefined;
  readonly lineage?: readonly string[] | undefined;
  readonly rerun?: Inheritance | undefined;
}

/** Only the outline is checked: `prepare` made it, and the store has a checksum of it. */
export const dagInputSchema: z.ZodType<DagInput> = z.custom<DagInput>(
  (input) => Array.isArray(Object(input).graph?.nodes),
  "expected a frozen workflow",
);

const optionalText = z.string().optional();
const ids = z.array(z.string());

export const dagEventSchema = z.discriminatedUnion("type", [
  z.object({ type: z.literal("tree.recorded"), which: z.enum(["start", "end"]), tree: z.string() }),
  z.object({ type: z.literal("output.recorded"), output: z.unknown() }),
  z.object({ type: z.literal("nodes.added"), nodes: ids }),
  z.object({
    type: z.literal("node.started"),
    node: z.string(),
    holds: z.enum(["read", "shared", "exclusive"]).optional(),
    batch: ids.optional(),
  }),
  /** `pending` and `awaiting-approval` leave the try open. */
  z.object({
    type: z.literal("node.stopped"),
    node: z.string(),
    status: z.enum(["succeeded", "failed", "skipped", "pending", "awaiting-approval"]),
    reason: optionalText,
    message: optionalText,
    hint: optionalText,
    allowed: z.literal(true).optional(),
    definition: optionalText,
    inputs: optionalText,
    output: z.unknown().optional(),
    changed: ids.optional(),
    before: optionalText,
    after: optionalText,
    details: z.record(z.string(), z.unknown()).optional(),
    passes: ids.optional(),
  }),
  z.object({ type: z.literal("node.cancelled"), node: z.string() }),
  z.object({ type: z.literal("nodes.skipped"), nodes: ids, because: z.string() }),
  /** `retry`: the node whose `retry` brought this about; absent for a resume. */
  z.object({ type: z.literal("nodes.reopened"), nodes: ids, retry: optionalText }),
  z.object({ type: z.literal("nodes.amended"), nodes: ids, amendments: z.record(z.string(), z.unknown()) }),
  z.object({ type: z.literal("rerun.planned"), summary: z.string() }),
  z.object({
    type: z.literal("node.reused"),
    node: z.string(),
    record: z.custom<NodeRecord>((record) => Object(record).status === "succeeded"),
    tree: z.string(),
  }),
  ...approvalEventSchema.options,
]);
export type DagEvent = z.infer<typeof dagEventSchema>;
export type DagEventOf<Type extends DagEvent["type"]> = Extract<DagEvent, { type: Type }>;

/** Looks at own keys only, as a node may be called `constructor`. */
export function own<Value>(values: Readonly<Record<string, Value>> | undefined, key: string): Value | undefined {
  return values && Object.hasOwn(values, key) ? values[key] : undefined;
}

export function isSettled(status: NodeStatus | undefined): boolean {
  return status === "succeeded" || status === "failed" || status === "skipped" || status === "cancelled";
}

/** A step's name is its node's id, then `@` and the try from the second on, then `~` and the step's own name. */
export function nodeOfStep(step: string): string {
  return step.split(/[@~]/, 1)[0] ?? step;
}

/** The id of what lies directly around `id`: a pass or a group. Empty at the top. */
export function parentOf(id: string): string {
  return id.slice(0, Math.max(0, id.lastIndexOf("/")));
}
