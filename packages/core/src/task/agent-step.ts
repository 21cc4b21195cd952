import { z } from "zod";
import { recoveryFor } from "../agent/recovery.js";
import { type AgentResult, agentCallSchema, agentResultSchema } from "../contracts/executor.js";
import type { Attempt, StepType } from "../contracts/step-type.js";
import { stopOf } from "../step/interruption.js";
import { footprintSchema, guardOf, measure, trackingSchema } from "./footprint.js";
import { keepFiles } from "./keep-files.js";
import { taskFilesSchema } from "./task.js";

const inputSchema = z.object({
  call: agentCallSchema,
  tracking: trackingSchema.optional(),
  situation: z.object({
    failures: z.number(),
    maxFailures: z.number(),
    hasFallback: z.boolean(),
    limitWaits: z.number(),
    outagesOnly: z.boolean().optional(),
  }),
});
type Input = z.infer<typeof inputSchema>;

const nextSchema = z.discriminatedUnion("action", [
  z.object({ action: z.enum(["accept", "interrupted", "withdrawn", "fallback"]) }),
  z.object({ action: z.literal("retry"), delayMs: z.number(), fresh: z.boolean() }),
  z.object({ action: z.literal("wait"), until: z.number() }),
  z.object({ action: z.literal("give-up"), reason: z.enum(["permanent", "attempts-exhausted"]), hint: z.string() }),
]);

const resultSchema = z.object({
  result: agentResultSchema,
  /** Decided here, so that a replay takes the same path whatever the limits have become. */
  next: nextSchema,
  started: z.boolean(),
  footprint: footprintSchema.optional(),
  files: taskFilesSchema,
});
export type AgentAttempt = z.infer<typeof resultSchema>;

function nextAfter(result: AgentResult, changed: boolean, input: Input, attempt: Attempt): AgentAttempt["next"] {
  const { outcome, endedBy, endedAt } = result;
  if (outcome === "ok" || (outcome === "empty-output" && changed)) return { action: "accept" };
  if (endedBy === "abort" || endedBy === "allowance") return { action: stopOf(attempt) };
  // The conversation itself may be what the program refuses, so a new one gets its chance.
  const suspect = input.call.conversation !== undefined && outcome === "crashed";
  const recovery = recoveryFor(suspect ? { ...result, permanent: false } : result, {
    ...input.situation,
    now: endedAt,
  });
  return suspect && recovery.action === "retry" ? { ...recovery, fresh: true } : recovery;
}

/** One attempt of an agent task. */
export const agentStep: StepType<Input, AgentAttempt> = {
  name: "agent-task",
  input: inputSchema,
  result: resultSchema,
  async run(input, attempt): Promise<AgentAttempt> {
    const { call, tracking, situation } = input;
    const { cwd, env, prompt } = call;
    const guard = guardOf(attempt, cwd, tracking);
    const result = await attempt.agent("agent", call, {
      withinBudget: true,
      skipIfHeld: situation.hasFallback,
      witness: guard?.witness,
    });
    const { footprint, changed } = await measure(attempt, cwd, guard, tracking);
    const started = attempt.hasCalled("agent");
    const files = started ? await keepFiles(attempt, { prompt, answer: result.text, footprint, cwd, env }) : {};
    return { result, next: nextAfter(result, changed, input, attempt), started, footprint, files };
  },
};
