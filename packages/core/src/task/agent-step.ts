import { z } from "zod";
import { describeFailure } from "../agent/describe-failure.js";
import {
  decideRetry,
  hasTimedOut,
  mayHaveRefused,
  retryDecisionSchema,
  situationSchema,
  wasCutShort,
} from "../agent/retry-policy.js";
import { agentCallSchema, agentResultSchema } from "../contracts/executor.js";
import type { Attempt, StepSummary, StepType } from "../contracts/step-type.js";
import { stopOf } from "../step/interruption.js";
import { inWorkspaceTurn } from "../store/workspace-turn.js";
import { noteEditedTests } from "../verify/edited-tests.js";
import { type Footprint, footprintSchema, tracked, trackingSchema, withFootprint } from "./footprint.js";
import { keepFiles, taskFolder } from "./keep-files.js";
import { findReview, objectionIn } from "./review.js";
import { reviewPrompt } from "./review-prompt.js";
import { summarizeAgentResult } from "./summaries.js";
import { taskFilesSchema } from "./task.js";

const inputSchema = z.object({
  call: agentCallSchema,
  tracking: trackingSchema.optional(),
  situation: situationSchema,
  /** Present if work may go on after a timeout: the snapshots that earlier attempts saw, to which a return is no progress. */
  seen: z.array(z.string()).optional(),
  review: z.object({ subject: z.enum(["code", "design"]), since: z.string().optional() }).optional(),
  copiesAnswer: z.boolean().optional(),
});
type Input = z.infer<typeof inputSchema>;

const nextSchema = z.union([
  z.object({ action: z.literal("accept") }),
  z.object({ action: z.literal("interrupted") }),
  /** It made progress until a timeout, which is no failure. */
  z.object({ action: z.literal("carry-on") }),
  z.object({ action: z.literal("withdrawn") }),
  retryDecisionSchema,
]);

const resultSchema = z.object({
  result: agentResultSchema,
  /** Decided here, so that a replay takes the same path whatever the limits have become. */
  next: nextSchema,
  started: z.boolean(),
  footprint: footprintSchema.optional(),
  files: taskFilesSchema,
});
type AgentAttempt = z.infer<typeof resultSchema>;

function hasProgressed({ start, after, outside }: Footprint, { seen }: Input): boolean {
  return seen !== undefined && outside.length === 0 && ![start, ...seen].includes(after);
}

function nextAfter(
  { result, footprint, changed }: Pick<AgentAttempt, "result" | "footprint"> & { readonly changed: boolean },
  input: Input,
  attempt: Attempt,
): AgentAttempt["next"] {
  if (result.outcome === "ok" || (result.outcome === "empty-output" && changed)) return { action: "accept" };
  if (wasCutShort(result)) return { action: stopOf(attempt) };
  if (hasTimedOut(result) && changed && footprint && hasProgressed(footprint, input)) return { action: "carry-on" };
  const refusedConversation = mayHaveRefused(input.call.conversation, result);
  return decideRetry({ ...result, refusedConversation }, { ...input.situation, now: result.endedAt });
}

/** A review's diff is added here, and not by the caller, so that no replay key or fingerprint depends on it. */
async function promptOf({ call: { prompt, cwd }, review }: Input, attempt: Attempt): Promise<string> {
  if (!review) return prompt;
  const snapshots = attempt.snapshots(cwd);
  const now = async (): Promise<string> => (await inWorkspaceTurn(snapshots.root, () => snapshots.take())).tree;
  const after = await attempt.once("reviewed", z.string(), now, { withNextCall: true });
  const { root } = attempt.snapshots();
  const since = review.since !== undefined && (await snapshots.has(review.since)) ? review.since : undefined;
  const before = since ?? attempt.reports().find((report) => report.root === root)?.before ?? after;
  const request = { subject: review.subject, brief: prompt, work: { before, after }, cwd };
  return reviewPrompt(attempt, { ...request, keepIn: taskFolder(attempt) });
}

/** One attempt of an agent task. */
export const agentStep: StepType<Input, AgentAttempt> = {
  name: "agent-task",
  input: inputSchema,
  result: resultSchema,
  async run(input, attempt): Promise<AgentAttempt> {
    const { call, tracking, situation, copiesAnswer = true } = input;
    const { cwd, env } = call;
    const prompt = await promptOf(input, attempt);
    const { result, footprint, changed } = await tracked(attempt, cwd, tracking, (witness) =>
      attempt.agent("agent", { ...call, prompt }, { withinBudget: true, skipIfHeld: situation.hasFallback, witness }),
    );
    if (changed && footprint && call.access === "write") {
      await noteEditedTests(attempt, cwd, footprint.start ?? footprint.before, footprint.after);
    }
    const started = attempt.hasCalled("agent");
    const answer = copiesAnswer ? result.text : undefined;
    const files = started ? await keepFiles(attempt, { prompt, answer, footprint, cwd, env }) : {};
    return { result, next: nextAfter({ result, footprint, changed }, input, attempt), started, footprint, files };
  },
  progress({ result, next }): string | undefined {
    if (!hasTimedOut(result) || (next.action !== "carry-on" && next.action !== "retry")) return undefined;
    const then = next.action === "retry" ? "is tried again" : "carries on from the files that it changed";
    return `ran out of time, and ${then}: ${describeFailure(result).split("\n", 1)[0]}`;
  },
  summarize({ result, next, footprint, files }, { tracking, review }): StepSummary {
    const summary = summarizeAgentResult(next.action === "accept" ? { outcome: "ok" } : result);
    const objection = review && summary.status === "succeeded" && objectionIn(findReview(result.text, review.subject));
    return withFootprint({ ...(objection ? { status: "failed", ...objection } : summary), files }, footprint, tracking);
  },
};
