import { posix } from "node:path";
import { DoggedError } from "@dogged/errors";
import { z } from "zod";

const UNTIDY_PATH = /(?:^|\/)\.{0,2}(?:\/|$)/;

function tidy(path: string): string {
  return posix.normalize(path).replace(/\/$/, "");
}

function isInsideRoot(path: string): boolean {
  return !UNTIDY_PATH.test(path) || !UNTIDY_PATH.test(tidy(path));
}

const id = z.string().min(1);
const ids = z.array(id).readonly();
const patterns = z.array(z.string()).readonly();
const amount = z.number().nonnegative();
const path = z
  .string()
  .refine(isInsideRoot, "expected the path of a file, relative to the root and inside it")
  .overwrite((given) => (UNTIDY_PATH.test(given) ? tidy(given) : given));

const nodeSchema = z.strictObject({
  id,
  needs: ids.optional(),
  /** A hash of everything that defines the node today, its `needs` included. */
  definition: z.string(),
  /** A `command` can read any file unless it says otherwise; an `approval` is never reused once reset. Default: `task`. */
  kind: z.enum(["task", "command", "approval"]).optional(),
  reads: patterns.optional(),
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
  calls: amount.optional(),
  cost: amount.optional(),
});

const driftSchema = z.strictObject({
  path,
  /** For a change made during the run: the nodes that started after it. Entries may share one array. */
  seenBy: z.custom<readonly string[]>(Array.isArray, "expected a list of node ids").optional(),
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
  nodes: z.array(nodeSchema).readonly(),
  /** What the earlier run recorded. Records of nodes that have left the graph are ignored. */
  records: z.array(recordSchema).readonly(),
  /** Every change that no node made, or `null` if a snapshot is missing or unreadable, so that nobody can tell. */
  drift: z.array(driftSchema).readonly().nullable(),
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

function parse<Value>(schema: z.ZodType<Value>, input: unknown, prefix: string): Value {
  const { success, data, error } = schema.safeParse(input);
  if (success) return data;
  const problems = error.issues
    .slice(0, 3)
    .map((issue) => `${z.core.toDotPath([prefix, ...issue.path])}: ${issue.message}`);
  throw invalidInput(problems.join("; "), error);
}

export function parseInput(input: unknown): PlanInput {
  const parsed = parse(inputSchema, input, "input");
  // Checked once per array: a long list shared by many paths would otherwise cost their product.
  for (const seenBy of new Set(parsed.drift?.map((entry) => entry.seenBy))) parse(ids.optional(), seenBy, "seenBy");
  return parsed;
}
