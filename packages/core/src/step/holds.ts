// A usage limit holds back every call of that agent, in the outermost run and in all the runs inside it.
import type { Release, Semaphore } from "@dogged/scheduler";
import { decideRetry } from "../agent/retry-policy.js";
import type { AgentChoice } from "../contracts/driver.js";
import type { AgentResult } from "../contracts/executor.js";
import type { Attempt, CallOptions } from "../contracts/step-type.js";
import type { Journal } from "../run/journal.js";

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
export async function waitToLaunch(
  attempt: Attempt,
  launches: Semaphore,
  until: () => number,
  { skipIfHeld }: CallOptions,
): Promise<Release | undefined> {
  const { signal, host } = attempt;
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
