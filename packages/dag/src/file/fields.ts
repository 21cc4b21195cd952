import { parseDuration } from "@dogged/core";
import { z } from "zod";

export type Mapping = Record<string, unknown>;

const scalar = z.union([z.string(), z.number(), z.boolean()], { error: "must be text" }).transform(String);

/** Text, also where YAML reads a number or a boolean, as in `run: true`. */
export const text = scalar.refine((value) => value.trim() !== "", "must not be empty");

export const textMap = z.record(z.string(), scalar);

/** A list, for which one item may stand alone. */
function listOf(item: z.ZodType<string>): z.ZodType<string[]> {
  return z.union([z.array(item), item.transform((one) => [one])], { error: "must be text or a list of texts" });
}

export const texts = listOf(text);

const NOT_A_DURATION = "must be a duration with a unit, such as 90s, 5m or 2h";

/** In milliseconds. */
export const duration = z
  .string({ error: NOT_A_DURATION })
  .refine((value) => (parseDuration(value) ?? 0) > 0, NOT_A_DURATION)
  .transform((value) => parseDuration(value) ?? 0);

export const count = z.int().positive();

/** The keys of a group. The engine checks what is inside. */
export const bodyFields = {
  do: z.unknown().optional().describe("The one node to run."),
  nodes: z.unknown().optional().describe("The nodes to run."),
};

const retries = z.int().min(0).max(100);

export const commonFields = z.object({
  description: text.optional(),
  needs: texts.optional().describe("The nodes that must finish first."),
  if: text.optional().describe("An expression. If it is false, the node is skipped and its dependants still run."),
  retry: z
    .union([retries, z.strictObject({ times: retries, delay: duration.optional() })], {
      error: "must be a number of further tries, or { times, delay }",
    })
    .optional()
    .describe("How many more times to try after a failure."),
  timeout: duration.optional().describe("The longest time for one try, such as 90s or 5m."),
  env: textMap.optional().describe("Environment variables. Their values may hold templates."),
  reads: listOf(scalar).optional().describe("The files whose change makes the result stale."),
  writes: listOf(scalar).optional().describe("The files that the node may change."),
  isolate: z
    .union([z.boolean(), z.strictObject({ setup: text.optional(), copy: texts.optional() })], {
      error: "must be true, false or { setup, copy }",
    })
    .optional()
    .describe("Run in a git worktree, and merge the result back."),
  allowFailure: z.boolean().optional().describe("A failure skips nothing and does not fail the run."),
  effects: z.literal("external").optional().describe("It acts outside the files, so it is repeated only with consent."),
  alwaysRun: z.boolean().optional().describe("A rerun never reuses its result."),
  spec: z
    .union([texts, z.strictObject({ files: texts, strict: z.boolean().optional() })], {
      error: "must be a file, a list of files, or { files, strict }",
    })
    .optional()
    .describe("Requirement files, frozen at the start and put into the prompt."),
});
export type CommonFields = z.infer<typeof commonFields>;

const needsOnly = commonFields.pick({ needs: true });

/** Most nodes of a large, generated workflow have no common field but `needs`, and are spared the look for the rest. */
export function commonFieldsIn(node: Mapping): z.ZodType<CommonFields> {
  return Object.keys(node).some((key) => key !== "needs" && key in commonFields.shape) ? commonFields : needsOnly;
}

const nodeMap = z.custom<Mapping>(isMapping, "must be a mapping from names to nodes");

const argument = z.strictObject({
  description: text.optional(),
  required: z.boolean().optional(),
  default: scalar.optional(),
});

export const fileFields = z.strictObject({
  $schema: z.string().optional(),
  name: text.optional(),
  description: text.optional(),
  args: z
    .record(z.string(), z.union([argument, scalar, z.null()], { error: "must be a default, or { required, default }" }))
    .optional()
    .describe("What --arg may set."),
  agent: text.optional().describe("The agent for nodes that name none. --agent overrides it."),
  model: text.optional(),
  env: textMap.optional().describe("Environment variables for every node."),
  concurrency: count.optional().describe("The most nodes at work at once."),
  strict: z.boolean().optional().describe("The default for `strict` of this file's run nodes."),
  coalesce: z.boolean().optional().describe("Give ready read-only prompts to one agent call."),
  recover: z.int().min(0).max(100).optional().describe("How often a failed run reruns itself with feedback."),
  output: text.optional().describe("A template: what a workflow node that runs this file gives."),
  nodes: nodeMap,
});
export type FileFields = z.infer<typeof fileFields>;

export function isMapping(value: unknown): value is Mapping {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}
