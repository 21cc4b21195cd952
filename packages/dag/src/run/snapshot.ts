import { type RunContext, type StepRef, snapshotStep } from "@dogged/core";

/** The first attempt of a step that has no result, for a step that must never be answered from an earlier one. */
export function freshAttempt(run: Pick<RunContext, "finishedAt">, step: string): StepRef {
  let attempt = 1;
  while (run.finishedAt({ step, attempt }) !== undefined) attempt++;
  return { step, attempt };
}

/** The workspace as it is now. */
export async function freshTree(run: Pick<RunContext, "step" | "finishedAt">, step: string): Promise<string> {
  return (await run.step(freshAttempt(run, step), snapshotStep, {})).tree;
}
