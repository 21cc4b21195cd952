import { type Approvals, approvalEventSchema, type Outcome, type ProfileRequest } from "@dogged/core";
import { z } from "zod";
import type { Workflow } from "../graph.js";
import type { Inheritance } from "../rerun/inheritance.js";
import { type NodeRecord, type NodeStatus, reusedRecordSchema } from "./node-record.js";

export type { NodeRecord, NodeStatus, Span } from "./node-record.js";

export interface DagData {
  /** By id. A node inside a group has a path for its id, and appears once its pass has begun. */
  readonly nodes: Record<string, NodeRecord>;
  readonly approvals: Approvals;
  /** The workspace when the run began, when it last ran out of work, and as last seen. Absent if no node touches the files. */
  readonly trees: { start?: string; end?: string; last?: string };
  /** The runs that this one reruns, nearest first. */
  readonly lineage: readonly string[];
  output?: unknown;
  /** Since it last stopped, a command has set it going, and no resume has raised a limit. */
  woken?: boolean;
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

const outlineSchema = z.object({ graph: z.object({ nodes: z.instanceof(Array) }) });

/** Only the outline is checked: `prepare` made it, and the store has a checksum of it. */
export const dagInputSchema: z.ZodType<DagInput> = z.custom<DagInput>(
  (input) => outlineSchema.safeParse(input).success,
  "expected a frozen workflow",
);

const optionalText = z.string().optional();
const ids = z.array(z.string());

export const dagEventSchema = z.discriminatedUnion("type", [
  z.object({ type: z.literal("tree.recorded"), which: z.enum(["start", "end"]), tree: z.string() }),
  z.object({ type: z.literal("output.recorded"), output: z.unknown() }),
  z.object({ type: z.literal("nodes.added"), nodes: ids, item: z.string().optional() }),
  z.object({
    type: z.literal("node.started"),
    node: z.string(),
    holds: z.enum(["read", "shared", "exclusive"]).optional(),
    batch: ids.optional(),
  }),
  /** `pending`, `blocked` and `awaiting-approval` leave the try open. */
  z.object({
    type: z.literal("node.stopped"),
    node: z.string(),
    status: z.enum(["succeeded", "failed", "skipped", "pending", "blocked", "awaiting-approval"]),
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
  /** A person's command, for the node's child run. */
  z.object({ type: z.literal("node.answered"), node: z.string(), command: z.looseObject({ type: z.string() }) }),
  z.object({ type: z.literal("node.cancelled"), node: z.string() }),
  z.object({ type: z.literal("nodes.skipped"), nodes: ids, because: z.string() }),
  /** `retry`: the node whose `retry` brought this about; absent for a resume. */
  z.object({ type: z.literal("nodes.reopened"), nodes: ids, retry: optionalText }),
  z.object({ type: z.literal("nodes.amended"), nodes: ids, amendments: z.record(z.string(), z.unknown()) }),
  z.object({ type: z.literal("rerun.planned"), summary: z.string() }),
  z.object({
    type: z.literal("node.reused"),
    node: z.string(),
    record: reusedRecordSchema,
    tree: z.string(),
  }),
  ...approvalEventSchema.options,
]);
export type DagEvent = z.infer<typeof dagEventSchema>;
export type DagEventOf<Type extends DagEvent["type"]> = Extract<DagEvent, { type: Type }>;

export const PAUSED: Outcome = { status: "paused", reason: "requested" };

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

/** `id` and all that lies around it, from the inside out. */
export function withParents(id: string): string[] {
  return id === "" ? [] : [id, ...withParents(parentOf(id))];
}

export const topNodeOf = (id: string): string => id.split("/", 1)[0] ?? id;
