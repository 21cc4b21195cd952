import { messageOf } from "@dogged/errors";
import { mapBounded } from "@dogged/scheduler";
import { inScope, type Scope, type Trial } from "../script/scope.js";
import type { RetryOptions, Stage } from "../types.js";

async function settle<Value>(scope: Scope, work: () => Value | Promise<Value>): Promise<PromiseSettledResult<Value>> {
  try {
    return { status: "fulfilled", value: await inScope(scope, work) };
  } catch (reason) {
    return { status: "rejected", reason };
  }
}

function branchOf(scope: Scope, index: number): Scope {
  return { ...scope, branch: { path: `${scope.branch.path}/${index}`, last: "" } };
}

function unwrap<Value>(settled: PromiseSettledResult<Value>): Value {
  if (settled.status === "rejected") throw settled.reason;
  return settled.value;
}

/** One item's error does not keep the others from running, so a resume has only that item left to do. */
export async function fanOut(
  scope: Scope,
  items: readonly unknown[],
  limit: number,
  each: (item: unknown, index: number) => unknown,
): Promise<unknown[]> {
  const settled = await mapBounded(items, Math.min(limit, items.length || 1), (item, index) =>
    settle(branchOf(scope, index), () => each(item, index)),
  );
  return settled.map(unwrap);
}

export function pipeline(
  scope: Scope,
  items: readonly unknown[],
  stages: readonly Stage<unknown, unknown, unknown>[],
  onFailure: (index: number, stage: number, error: unknown) => void,
): Promise<unknown[]> {
  const through = async (item: unknown, index: number): Promise<unknown> => {
    const branch = branchOf(scope, index);
    let value = item;
    for (const [number, stage] of stages.entries()) {
      const settled = await settle(branch, () => stage(value, item, index));
      if (settled.status === "rejected") {
        onFailure(index, number, settled.reason);
        return null;
      }
      value = settled.value;
    }
    return value;
  };
  return Promise.all(items.map(through));
}

function feedbackOn(last: PromiseSettledResult<unknown>, { feedback }: RetryOptions<unknown>): string | undefined {
  if (typeof feedback !== "function") return feedback;
  return messageOf(last.status === "fulfilled" ? feedback(last.value, undefined) : feedback(undefined, last.reason));
}

/** `onOvercome` gets the calls that failed in earlier attempts, once a later one succeeds. */
export async function retry(
  scope: Scope,
  call: (attempt: number) => unknown,
  options: RetryOptions<unknown> & { readonly attempts: number },
  onOvercome: (calls: readonly string[]) => void,
): Promise<unknown> {
  const failed: string[] = [];
  let feedback: string | undefined;
  for (let attempt = 1; ; attempt++) {
    const trial: Trial = { failed: [], feedback };
    const settled = await settle({ ...scope, trials: [...scope.trials, trial] }, () => call(attempt));
    const isGood = settled.status === "fulfilled" && Object(settled.value).ok !== false;
    if (isGood && failed.length > 0) onOvercome(failed);
    if (isGood || attempt >= options.attempts) return unwrap(settled);
    failed.push(...trial.failed);
    feedback = inScope(scope, () => feedbackOn(settled, options));
  }
}

/** The prompt with the feedback of each `retry` around it that no agent has been given yet. */
export function withFeedback(prompt: string, { trials }: Scope): string {
  const parts = [prompt];
  for (const trial of trials) {
    if (trial.feedback) parts.push(`Feedback on an earlier attempt:\n${trial.feedback}`);
    trial.feedback = undefined;
  }
  return parts.join("\n\n");
}
