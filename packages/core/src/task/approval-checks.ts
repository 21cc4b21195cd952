// What an approval does about files that have changed since a check passed on them.
import { listed } from "@dogged/text";
import type { RunContext } from "../contracts/run-kind.js";
import type { Verified } from "../contracts/verified.js";
import { readSnapshots } from "../run/read.js";
import { recheckStep } from "../verify/recheck-step.js";
import { nameOf, staleIn } from "../verify/verified.js";
import { freshAttempt } from "./fresh-attempt.js";

/** What has passed before an approval. */
export interface PassedBefore {
  /** Checks. If their files have changed, they must pass again. */
  verified?(): readonly Verified[];
  /** Commands, each with the files that it left. Those that are not run again are named. */
  commands?(): readonly { readonly name: string; readonly tree: string }[];
  /** Runs the checks when no other work is in the workspace. Default: at once. */
  whenAlone?<Value>(check: () => Promise<Value>): Promise<Value>;
}

type Run = Pick<RunContext, "host" | "step" | "finishedAt" | "state">;
type Request = PassedBefore & { readonly node: string; readonly step: string; readonly signal: AbortSignal };

const CANNOT_GO_ON = "The run cannot go on, as the files have changed and a check now fails.";
const WHAT_TO_DO = "Mend the files and resume the run, or reject this. An approval only runs the checks again.";

/** Runs the checks that have not passed on `tree`. Gives the files as they then are, and why the run cannot go on. */
export async function checkAgain(
  run: Run,
  request: Request,
  tree: string,
): Promise<{ tree: string; failure?: string }> {
  const { id, root } = run.state;
  const all = (request.verified?.() ?? []).filter((work) => work.root === root);
  // What other work changes while the checks wait for their turn may make more of them due.
  if (all.length === 0 || (await staleIn(await readSnapshots(run.host, id), all, tree)).length === 0) return { tree };
  const step = `${request.step}-checks`;
  const input = { verified: all, failedOn: [] as string[] };
  for (let attempt = 1; run.finishedAt({ step, attempt }) !== undefined; attempt++) {
    const earlier = await run.step({ step, attempt }, recheckStep, input);
    if (earlier.objection?.reason === "failed") input.failedOn.push(earlier.tree);
  }
  for (;;) {
    const ref = { ...freshAttempt(run, step), label: `${request.node} checks`, signal: request.signal };
    const check = (): ReturnType<typeof recheckStep.run> => run.step(ref, recheckStep, input);
    const { tree: now, objection } = await (request.whenAlone?.(check) ?? check());
    if (!objection) return { tree: now };
    if (objection.reason === "failed")
      return { tree: now, failure: `${CANNOT_GO_ON} ${objection.message}\n\n${WHAT_TO_DO}` };
    if (objection.reason !== "interrupted")
      return { tree: now, failure: `${objection.message} Approve again to retry.` };
  }
}

/** Names the commands whose result may be out of date, and that may have effects. */
export function notRunAgain({ commands, verified }: PassedBefore, tree: string): string | undefined {
  const known = new Set(verified?.().map(nameOf));
  const names = (commands?.() ?? []).flatMap(({ name, tree: left }) => (left === tree || known.has(name) ? [] : name));
  if (names.length === 0) return undefined;
  return `The files have changed since these commands ran, and they were not run again: ${listed(names, 20)}.`;
}
