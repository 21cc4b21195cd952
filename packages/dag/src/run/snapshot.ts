import { type RunContext, snapshotStep } from "@dogged/core";

/** The workspace as it is now: unlike other steps, this one is never answered from an earlier result. */
export async function freshTree(run: Pick<RunContext, "step" | "finishedAt">, step: string): Promise<string> {
  let attempt = 1;
  while (run.finishedAt({ step, attempt }) !== undefined) attempt++;
  return (await run.step({ step, attempt }, snapshotStep, {})).tree;
}
