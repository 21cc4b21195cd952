// Fields that many operations share.

import { parseDuration } from "@dogged/text";
import { z } from "zod";
import type { FieldOptions } from "../contracts/field-options.js";
import { type Limits, limitsSchema } from "../contracts/limits.js";

/** For an operation's `runField`. */
export const runIdSchema = z.string().min(1).describe("A run's id, a unique prefix of it, or `last`");

/** For an operation that steers a run: the run, and the key that `context.steer` takes. */
export const steeringShape = {
  id: runIdSchema,
  requestId: z.string().min(1).max(200).optional().describe("Repeating the call with this key changes nothing"),
};

/** For an operation that lets its caller choose the agent. `host.profile` takes these. */
export const agentShape = {
  agent: z.string().min(1).optional().describe("pi, opencode, codex, claude, gemini, or one from the config"),
  model: z.string().min(1).optional().describe("The model, in the agent's own spelling"),
  agentCmd: z
    .string()
    .trim()
    .min(1)
    .optional()
    .describe("Any shell command as the agent: prompt on stdin, answer on stdout"),
};

const DURATION = 'expected a duration such as "90s", "5m" or "2h"';

export const durationSchema = z
  .string({ error: DURATION })
  .refine((text) => (parseDuration(text) ?? 0) >= 1, DURATION)
  .optional();

const { shape } = limitsSchema;

/** Limits as people write them, in flags, tool calls and the config. */
export const limitSettingsSchema = z.strictObject({
  maxTurns: shape.maxTurns.describe("A goal's turns (default: 50)"),
  maxRejections: shape.maxRejections.describe("A goal's rejected claims (default: 3)"),
  maxNoProgress: shape.maxNoProgress.describe("A goal's turns in a row without progress (default: 3)"),
  maxFailures: shape.maxFailures.describe("Failed attempts in a row (default: 5)"),
  maxOutage: durationSchema.describe("Waiting for a provider that is down or overloaded (default: 1h)"),
  maxCalls: shape.maxCalls.describe("Agent calls"),
  maxTokens: shape.maxTokens.describe("Tokens, cached ones included"),
  maxCost: shape.maxCost.describe("The most US dollars to spend, as reported or estimated"),
  maxTime: durationSchema.describe("The most time to spend working, such as 90s, 5m or 2h"),
  turnTimeout: durationSchema.describe("One agent call (default: 30m)"),
  checkTimeout: durationSchema.describe("One check or command (default: 10m)"),
  idleTimeout: durationSchema.describe("An agent's silence outside a tool call (default: 10m)"),
  toolTimeout: durationSchema.describe("One tool call (default: none of its own)"),
});
export type LimitSettings = z.infer<typeof limitSettingsSchema>;

export function toLimits(settings: LimitSettings = {}): Limits {
  const entries = Object.entries(settings).flatMap(([name, value]) => {
    if (value === undefined) return [];
    return [typeof value === "string" ? [`${name}Ms`, Math.round(parseDuration(value) ?? 0)] : [name, value]];
  });
  return limitsSchema.parse(Object.fromEntries(entries));
}

/** What every operation that makes a run takes. */
export const newRunShape = {
  id: z.string().optional().describe("The new run's id"),
  limits: limitSettingsSchema.optional(),
  labels: z.record(z.string(), z.string()).optional(),
};

const group = "Verification";

/** The flags of an operation that has work judged by checks. */
export const CHECK_FIELDS: Readonly<Record<string, FieldOptions>> = {
  checks: { flag: "--check <cmd>", shell: true },
  protect: { flag: "--protect <glob>", group: "Protected files" },
  allowEdit: { flag: "--allow-edit <glob>", group: "Protected files" },
  checkDir: { flag: "--check-dir <dir>", group },
  hiddenChecks: { flag: "--hidden-check <cmd>", shell: true, group },
  testReports: { flag: "--test-report <glob>", group },
  allowFailing: { flag: "--allow-failing <pattern>", group },
  passes: { group },
  requireNewTest: { group },
  strict: { group },
};

/** The flags of an operation that sets goals to work, for their agent and their judge. */
export const GOAL_AGENT_FIELDS: Readonly<Record<string, FieldOptions>> = {
  judge: { group: "Judge" },
  judgeAgent: { flag: "--judge-agent <name>", group: "Judge" },
  judgeModel: { flag: "--judge-model <model>", group: "Judge" },
  role: { flag: "--role <name>", group: "Agent" },
  skills: { flag: "--skill <name>", group: "Agent" },
  systemPrompt: { group: "Agent" },
};
