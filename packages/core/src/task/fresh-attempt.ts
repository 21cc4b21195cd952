import type { RunContext } from "../contracts/run-kind.js";
import type { StepRef } from "../contracts/run-state.js";

/** The first attempt of a step that has no result, for a step that must never be answered from an earlier one. */
export function freshAttempt(run: Pick<RunContext, "finishedAt">, step: string): StepRef {
  let attempt = 1;
  while (run.finishedAt({ step, attempt }) !== undefined) attempt++;
  return { step, attempt };
}
