import {
  type AgentCall,
  type AgentResult,
  type Attempt,
  agentChoiceSchema,
  allowanceSchema,
  DEFAULT_LIMITS,
  describeFailure,
  durationOf,
  mergeLimits,
  type StepSummary,
  summarizeAgentResult,
} from "@dogged/core";
import { z } from "zod";
import type { Call, Files } from "../machine/events.js";

/** The name of a step's one call. */
export const AGENT_CALL = "agent";

export const callInputSchema = z.object({
  agent: agentChoiceSchema,
  allowance: allowanceSchema,
  /** Another agent can stand in, so a usage limit of this one is not waited for. */
  hasFallback: z.boolean().optional(),
});
type CallInput = z.infer<typeof callInputSchema>;

type Bounds = Pick<AgentCall, "agent" | "timeoutMs" | "idleTimeoutMs" | "toolTimeoutMs" | "allowance">;

/** The limits of one call: the run's timeouts, cut down to what is left of its budgets. */
export function boundsOf({ agent, allowance }: CallInput, attempt: Attempt): Bounds {
  const { turnTimeoutMs, idleTimeoutMs } = mergeLimits(DEFAULT_LIMITS, attempt.limits);
  const { tokens, cost, time = Infinity } = allowance;
  return {
    agent,
    timeoutMs: Math.ceil(Math.max(1, Math.min(turnTimeoutMs, time))),
    idleTimeoutMs,
    toolTimeoutMs: attempt.limits.toolTimeoutMs,
    allowance: { tokens, cost },
  };
}

/** An empty answer counts if the files changed, and the end of the time budget is not the agent's failure. */
export function callOf(result: AgentResult, files: Files, { allowance }: CallInput, attempt: Attempt): Call {
  const worked = files.changed || files.undone !== undefined;
  const outcome = result.outcome === "empty-output" && worked ? "ok" : result.outcome;
  const { turnTimeoutMs } = mergeLimits(DEFAULT_LIMITS, attempt.limits);
  const outOfTime = result.endedBy === "timeout" && (allowance.time ?? Infinity) <= turnTimeoutMs;
  const durationMs = durationOf(result);
  return {
    outcome,
    endedBy: outOfTime ? "allowance" : result.endedBy,
    retryAt: result.retryAt,
    permanent: result.permanent,
    failure: outcome === "ok" ? undefined : describeFailure(result),
    unstarted: attempt.hasCalled(AGENT_CALL) ? undefined : true,
    usage: result.usage,
    durationMs: outOfTime ? Math.max(durationMs, allowance.time ?? 0) : durationMs,
    endedAt: result.endedAt,
    files,
  };
}

export function summarizeCall(call: Call): StepSummary {
  const summary = summarizeAgentResult(call);
  return { ...summary, message: call.failure ?? summary.message };
}
