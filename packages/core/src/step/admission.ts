// When an agent call may start, and with how much. A usage limit holds back every call of that agent, in the outermost
// run and in all the runs inside it.
import { createSemaphore, type Release, type Semaphore } from "@dogged/scheduler";
import { decideRetry } from "../agent/retry-policy.js";
import type { AgentChoice } from "../contracts/driver.js";
import type { AgentCall, AgentResult } from "../contracts/executor.js";
import type { Host } from "../contracts/host.js";
import { type Allowance, exhaustedBudget } from "../contracts/limits.js";
import type { Attempt, CallOptions } from "../contracts/step-type.js";
import { NO_USAGE, totalTokens } from "../contracts/usage.js";
import type { Journal } from "../run/journal.js";

/** The line for the calls of an executor that limits its own workers. */
const UNCAPPED = createSemaphore(Number.MAX_SAFE_INTEGER);

const holdKey = ({ name, model }: AgentChoice): string => `${name}/${model ?? ""}`;

export const heldUntil = (topJournal: Journal, agent: AgentChoice): number =>
  topJournal.state.holds[holdKey(agent)] ?? 0;

export function holdIfLimited(topJournal: Journal, agent: AgentChoice, result: AgentResult): void {
  if (result.outcome === "ok") return;
  const decision = decideRetry(result, { failures: 0, maxFailures: 1, hasFallback: false, now: result.endedAt });
  if (decision.action === "wait" && decision.until > heldUntil(topJournal, agent)) {
    topJournal.record({ type: "run.held", agent: holdKey(agent), until: decision.until });
  }
}

/** Resolves with no slot if the attempt is aborted first, or is to skip an agent that is held. */
export async function takeLaunch(
  attempt: Attempt,
  capped: Semaphore,
  isNew: boolean,
  until: () => number,
  { skipIfHeld }: CallOptions,
): Promise<Release | undefined> {
  const { signal, host } = attempt;
  const launches = host.executorAbilities.limitsWorkers ? UNCAPPED : capped;
  if (!isNew) {
    // A call that is adopted runs already, so it takes a place in the line without waiting for it.
    const place = launches.acquire();
    return () => void place.then((release) => release());
  }
  const isHeld = (): boolean => until() > host.clock.now();
  while (!signal.aborted && !(skipIfHeld && isHeld()) && (await attempt.sleepUntil(until()))) {
    const release = await launches.acquire({ signal }).catch((error: unknown) => {
      if (!signal.aborted) throw error;
    });
    if (release && !isHeld()) return release;
    release?.();
  }
  return undefined;
}

/** The result of a call that may not start, as its agent is held until `retryAt` or a budget is used up. */
export function refusalOf(
  left: Allowance,
  retryAt: number,
  options: CallOptions,
  now: number,
): AgentResult | undefined {
  const unstarted = { text: "", usage: NO_USAGE, toolCalls: {}, stderr: "", startedAt: now, endedAt: now };
  if (options.skipIfHeld && retryAt > now) return { outcome: "usage-limit", retryAt, ...unstarted };
  return exhaustedBudget(left) && { outcome: "cancelled", endedBy: "allowance", ...unstarted };
}

const warned = new WeakMap<Journal, Set<string>>();

/** Says once for each agent that a budget, of which `left` remains, cannot see all that the agent spends. */
export function warnOfUnseen(
  topJournal: Journal,
  { name }: AgentChoice,
  { usage }: AgentResult,
  left: Allowance,
  host: Host,
): void {
  const unseen = usage.partial && (left.tokens ?? left.cost) !== undefined;
  const unpriced = left.cost !== undefined && !usage.cost && totalTokens(usage) > 0;
  if (!unseen && !unpriced) return;
  const message = unseen
    ? `The budget cannot see all that ${name} spends, such as in a subagent or a turn that was cut off, so the run may spend more than it allows. --max-calls and --max-time always hold.`
    : `${name} reports no cost for its tokens, so --max-cost cannot see what it spends. Give it the model's prices, or use --max-tokens.`;
  const said = warned.get(topJournal) ?? new Set();
  if (!said.has(message)) host.warn(message);
  warned.set(topJournal, said.add(message));
}

/** The call, ended early if it uses up what is left. */
export function heldTo(call: AgentCall, { tokens, cost, time = Infinity }: Allowance): AgentCall {
  const timeoutMs = Math.max(1, Math.min(call.timeoutMs, time));
  return { ...call, timeoutMs, ...((tokens ?? cost) !== undefined && { allowance: { tokens, cost } }) };
}
