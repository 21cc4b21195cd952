import { posix } from "node:path";
import { DoggedError } from "@dogged/errors";
import { z } from "zod";

const UNTIDY_PATH = /(?:^|\/)\.{0,2}(?:\/|$)/;

/** The one spelling of a path: no `./`, no doubled or trailing slash. */
export function tidy(path: string): string {
  return UNTIDY_PATH.test(path) ? posix.normalize(path).replace(/\/$/, "") : path;
}

function isInsideRoot(path: string): boolean {
  return !UNTIDY_PATH.test(tidy(path));
}

/** A long list whose entries `parseInput` checks one by one, so that no second copy of it is ever held. */
function listFor<Entry>(): z.ZodType<readonly Entry[]> {
  return z.custom<readonly Entry[]>(Array.isArray, "expected a list");
}

const id = z.string().min(1);
const ids = z.array(id).readonly();
const patterns = z.array(z.string()).readonly();
const amount = z.number().nonnegative();
const path = z.string().refine(isInsideRoot, "expected the path of a file, relative to the root and inside it");

const nodeSchema = z.strictObject({
  id,
  needs: ids.optional(),
  /** A hash of everything that defines the node today, its `needs` included. */
  definition: z.string(),
  /** A `command` can read any file unless it says otherwise; an `approval` is never reused once reset. Default: `task`. */
  kind: z.enum(["task", "command", "approval"]).optional(),
  reads: patterns.optional(),
  /** Read on top of what `reads`, or its absence, implies: a script that a command calls, say. */
  alsoReads: patterns.optional(),
  writes: patterns.optional(),
  /** It may change files although it declares no `writes`. */
  mayWrite: z.boolean().optional(),
  /** It has effects outside the files, such as a deployment. */
  external: z.boolean().optional(),
  /** It is reset by every rerun. */
  alwaysRun: z.boolean().optional(),
});

const outcomeSchema = z.enum([
  "succeeded",
  "skipped-by-condition",
  "skipped-by-failure",
  "failed",
  "cancelled",
  "unfinished",
]);

const recordSchema = z.strictObject({
  id,
  /** `unfinished` also stands for a node that never started, or was added since. */
  outcome: outcomeSchema,
  /** The hash it ran with. Without one, a record cannot be reused. */
  definition: z.string().optional(),
  /** The files it added, changed or removed. */
  changed: z.array(path).readonly().optional(),
  /** Although it did not succeed, some of its external effects took place. */
  hadEffects: z.boolean().optional(),
  calls: amount.optional(),
  cost: amount.optional(),
});

const driftSchema = z.strictObject({
  path,
  /** For a change made during the run: the nodes that started after it. Entries may share one array. */
  seenBy: listFor<string>().optional(),
  /** This change deleted the file, and nothing has made it since. */
  missing: z.boolean().optional(),
});

const requestSchema = z
  .strictObject({
    /** Reset these nodes and their descendants. With none, whatever needs it is reset. */
    from: ids.optional(),
    all: z.boolean().optional(),
    acceptDrift: patterns.optional(),
    /** The finished `external` nodes that may be repeated. */
    consent: ids.optional(),
  })
  .refine(({ from, all }) => !(all && from?.length), "`all` and `from` exclude each other");

const inputSchema = z.strictObject({
  nodes: listFor<PlanNode>(),
  /** What the earlier run recorded. Records of nodes that have left the graph are ignored. */
  records: listFor<NodeRecord>(),
  /** Every change that no node made, or `null` if a snapshot is missing or unreadable, so that nobody can tell. */
  drift: listFor<Drift>().nullable(),
  request: requestSchema.optional(),
});

export type PlanNode = z.infer<typeof nodeSchema>;
export type Outcome = z.infer<typeof outcomeSchema>;
export type NodeRecord = z.infer<typeof recordSchema>;
export type Drift = z.infer<typeof driftSchema>;
export type RerunRequest = z.infer<typeof requestSchema>;
export type PlanInput = z.infer<typeof inputSchema>;

export function invalidInput(problem: string, cause?: unknown): DoggedError {
  return new DoggedError("invalid-plan-input", `Cannot plan a rerun: ${problem}.`, {
    hint: "Correct the input to planRerun; its README lists the fields.",
    cause,
  });
}

function refuse(error: z.ZodError, ...place: PropertyKey[]): never {
  const problems = error.issues.map(({ path, message }) => `${z.core.toDotPath([...place, ...path])}: ${message}`);
  throw invalidInput(problems.slice(0, 3).join("; "), error);
}

function checkEach(schema: z.ZodType, entries: readonly unknown[] | null | undefined, name: string): void {
  for (const [index, entry] of entries?.entries() ?? []) {
    const result = schema.safeParse(entry);
    if (!result.success) refuse(result.error, name, index);
  }
}

export function parseInput(input: unknown): PlanInput {
  const { success, data, error } = inputSchema.safeParse(input);
  if (!success) refuse(error, "input");
  checkEach(nodeSchema, data.nodes, "nodes");
  checkEach(recordSchema, data.records, "records");
  checkEach(driftSchema, data.drift, "drift");
  // Once per array: a long list shared by many paths would otherwise cost their product.
  for (const seenBy of new Set(data.drift?.map((entry) => entry.seenBy))) checkEach(id, seenBy, "seenBy");
  return data;
}
