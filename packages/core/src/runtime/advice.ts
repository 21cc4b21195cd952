import type { Outcome } from "../contracts/events.js";
import type { Host } from "../contracts/host.js";
import type { RunState } from "../contracts/run-state.js";

/** Adds what the observers advise about a run that has gone wrong. */
export function withAdvice(outcome: Outcome, { registry }: Host, run: RunState): Outcome {
  if (run.parent || (outcome.status !== "failed" && outcome.status !== "blocked")) return outcome;
  const advice = registry.observers.flatMap((observer) => observer.advise?.(outcome, run) ?? []);
  return advice.length === 0
    ? outcome
    : { ...outcome, message: [outcome.message, ...advice].filter(Boolean).join("\n") };
}
