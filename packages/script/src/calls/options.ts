import { limitsSchema, parseDuration, verifierOptionsSchema } from "@dogged/core";
import { DoggedError } from "@dogged/errors";
import { z } from "zod";

export const textSchema = z.string().refine((text) => text.trim() !== "", "must not be empty");
const name = z.string().min(1).optional();
const flag = z.boolean().optional();
const count = z.number().int().positive();
const list = z.array(z.string().min(1));
/** Its order does not matter, and an empty one is none. */
const set = list.optional().transform((items) => (items?.length ? [...new Set(items)].sort() : undefined));
/** `false` is the same as leaving it out. */
const option = flag.transform((value) => value || undefined);

export const functionSchema = z.custom<(...args: never[]) => unknown>(
  (value) => typeof value === "function",
  "expected a function",
);

export const durationSchema = z.preprocess(
  (value) => (typeof value === "string" ? parseDuration(value) : value),
  z
    .number("expected milliseconds, or text such as 90s")
    .min(0)
    .max(10 * 365 * 86_400_000),
);

const who = { role: name, agent: name, model: name, skills: set, description: z.string().optional() };

export const agentSchema = z.strictObject({
  ...who,
  prompt: textSchema,
  systemPrompt: z.string().optional(),
  inputs: set,
  protect: list.optional(),
  allowEdit: list.optional(),
  readOnly: option,
  disableTools: option,
  maxTurns: count.optional(),
  graceTurns: z.number().int().min(0).optional(),
  schema: z
    .custom<object>((value) => typeof value === "object" && value !== null, "expected a zod schema or a JSON Schema")
    .optional(),
  worktree: option,
});
export type AgentRequest = z.output<typeof agentSchema>;

export const reviewOptionsSchema = agentSchema
  .omit({ schema: true, worktree: true, readOnly: true, protect: true, allowEdit: true })
  .extend({ subject: z.enum(["code", "design"]).default("code") });

export const runSchema = z.strictObject({
  env: z
    .record(z.string().regex(/^[^=\0]+$/), z.string().regex(/^[^\0]*$/, "must not hold a NUL character"))
    .optional(),
  timeout: durationSchema.optional(),
  strict: option,
  worktree: option,
  description: z.string().optional(),
});

/** One item may stand alone. */
const items = z
  .union(
    [
      list,
      z
        .string()
        .min(1)
        .transform((one) => [one]),
    ],
    "expected text or a list of texts",
  )
  .optional();

const goalFields = z.strictObject({
  ...who,
  objective: textSchema,
  ...{ checks: items, check: items, protect: items, allowEdit: items, specs: items, spec: items },
  ...{ hiddenChecks: items, hiddenCheck: items, testReports: items, testReport: items, allowFailing: items },
  ...{ passes: verifierOptionsSchema.shape.passes, requireNewTest: flag, strict: flag, ifFailing: flag },
  ...{ judgeAgent: name, judgeModel: name },
  ...{ readOnly: flag, judge: flag, fresh: flag, checkDir: name, name, compactEvery: count.optional() },
  limits: limitsSchema.optional(),
  worktree: option,
});

const joined = (one?: string[], many?: string[]): string[] | undefined => (one ? [...one, ...(many ?? [])] : many);

/** A list may also have the name of its flag. */
export const goalSchema = goalFields.transform(({ check, hiddenCheck, testReport, spec, ...goal }) => ({
  ...goal,
  ...{ checks: joined(check, goal.checks), hiddenChecks: joined(hiddenCheck, goal.hiddenChecks) },
  ...{ testReports: joined(testReport, goal.testReports), specs: joined(spec, goal.specs) },
}));

export const retrySchema = z.strictObject({
  attempts: count.default(3),
  feedback: z.union([z.string(), functionSchema]).optional(),
});

export const limitSchema = z.union([count, z.literal(Infinity)], "expected a whole number above 0");

export const itemsSchema = z.custom<Iterable<unknown>>(
  (value) => typeof value === "object" && value !== null && Symbol.iterator in value,
  "expected an array",
);

export function invalidCall(method: string, problem: string, cause?: unknown): DoggedError {
  return new DoggedError("invalid-call", `ctx.${method}: ${problem}`, {
    hint: "See the Context type of @dogged/script.",
    cause,
  });
}

/** Checks an argument of `ctx[method]`. `what` names it, unless it is an object of options. */
export function argument<Value>(method: string, schema: z.ZodType<Value>, value: unknown, what?: string): Value {
  const { success, data, error } = schema.safeParse(value);
  if (success) return data;
  const problems = error.issues.map(({ path, message }) =>
    [what ?? [], path.join(".") || [], message].flat().join(": "),
  );
  throw invalidCall(method, `${problems.join("; ")}.`, error);
}
