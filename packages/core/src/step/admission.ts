import { createSemaphore, type Release, type Semaphore } from "@dogged/scheduler";
import type { AgentCall, AgentResult } from "../contracts/executor.js";
import type { Allowance } from "../contracts/limits.js";
import { NO_USAGE } from "../contracts/usage.js";

/** The line for the calls of an executor that limits its own workers. */
export const UNCAPPED: Semaphore = createSemaphore(Number.MAX_SAFE_INTEGER);

/** The result of a call for which no process was started. */
export function unstarted(why: Pick<AgentResult, "outcome" | "endedBy" | "retryAt">, now: number): AgentResult {
  return { ...why, text: "", usage: NO_USAGE, toolCalls: {}, stderr: "", startedAt: now, endedAt: now };
}

/** The call, ended early if it uses up what is left. */
export function heldTo(call: AgentCall, { tokens, cost, time = Infinity }: Allowance): AgentCall {
  const timeoutMs = Math.max(1, Math.min(call.timeoutMs, time));
  return { ...call, timeoutMs, ...((tokens ?? cost) !== undefined && { allowance: { tokens, cost } }) };
}

/** Takes a place in the line without waiting for it: for a call that is adopted, and so runs already. */
export function occupy(launches: Semaphore): Release {
  const place = launches.acquire();
  return () => void place.then((release) => release());
}
