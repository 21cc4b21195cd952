import type { ClusterSettings } from "@dogged/cluster";
import { limitSettingsSchema, outcomeSchema } from "@dogged/core";
import { z } from "zod";
import { WEBHOOK_FORMATS } from "../webhook-formats.js";

const text = z.string().trim().min(1);

/** A lone item stands for a list of one. */
export function listOf<Item>(item: z.ZodType<Item>): z.ZodOptional<z.ZodType<Item[]>> {
  return z.preprocess((value) => (Array.isArray(value) ? value : [value]), z.array(item)).optional();
}

const agentSchema = z.strictObject({
  /** Default: the entry's own name if that is a driver, else `command`. */
  driver: text.optional(),
  command: text.optional(),
  model: text.optional(),
  args: listOf(z.string()),
});

const fallbackSchema = z.preprocess(
  (value) => (typeof value === "string" ? { agent: value } : value),
  z.strictObject({ agent: text.optional(), model: text.optional() }),
);

const worktreeSchema = z.strictObject({ setup: text.optional(), copy: listOf(text) });

const nestingSchema = z.strictObject({
  enabled: z.boolean().optional(),
  maxSlots: z.int().positive().optional(),
  /** 1: a worker may delegate, and its delegates may not. */
  maxDepth: z.int().min(1).max(5).optional(),
});

const notifySchema = z.strictObject({
  command: text.optional(),
  /** A URL, or `$NAME` for the variable that holds one. */
  webhook: text.regex(/^(https?:\/\/\S+|\$\w+)$/, "expected an http or https URL, or $NAME").optional(),
  /** Default: by the webhook's address. */
  format: z.enum(WEBHOOK_FORMATS).optional(),
  /** Default: every status but `paused`. If some targets name `digest`, only those get the digest. */
  on: listOf(z.enum([...outcomeSchema.shape.status.options, "digest"])),
});

export const configSchema = z.strictObject({
  agent: text.optional(),
  model: text.optional(),
  agents: z.record(z.string(), agentSchema).optional(),
  fallbacks: listOf(fallbackSchema),
  language: text.optional(),
  checks: listOf(text),
  hiddenChecks: listOf(text),
  testReports: listOf(text),
  allowFailing: listOf(text),
  passes: z.int().min(1).max(100).optional(),
  requireNewTest: z.boolean().optional(),
  strict: z.boolean().optional(),
  judgeAgent: text.optional(),
  judgeModel: text.optional(),
  protect: listOf(text),
  allowEdit: listOf(text),
  progressFile: text.optional(),
  limits: limitSettingsSchema.optional(),
  worktree: worktreeSchema.optional(),
  /** Checked where it is used: an invalid cap warns, and the default applies. */
  maxWorkers: z.unknown().optional(),
  /** Default: true. */
  keepAwake: z.boolean().optional(),
  nesting: nestingSchema.optional(),
  notify: listOf(
    notifySchema.refine(({ command, webhook }) => !command !== !webhook, "expected a command or a webhook"),
  ),
  /** Modules whose default export is a plugin: package names, or paths relative to the config file. */
  plugins: listOf(text),
});
export type Config = z.infer<typeof configSchema> & { temporal?: ClusterSettings; [plugin: string]: unknown };

/** Every key that a config can have, at any depth, to suggest one for a misspelling. */
export const CONFIG_KEYS: readonly string[] = [
  configSchema,
  agentSchema,
  worktreeSchema,
  nestingSchema,
  notifySchema,
  limitSettingsSchema,
].flatMap((schema) => Object.keys(schema.shape));
