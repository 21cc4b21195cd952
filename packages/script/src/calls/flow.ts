import { mapItems } from "@dogged/core";
import { messageOf } from "@dogged/errors";
import { z } from "zod";
import { inScope, type RetryAttempt, type Scope } from "../script/scope.js";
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
  const settled = await mapItems(items, { limit, outer: scope.slot }, (item, index, slot) =>
    settle({ ...branchOf(scope, index), slot }, () => each(item, index)),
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

const failedSchema = z.object({ ok: z.literal(false) });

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
    const tried: RetryAttempt = { failed: [], feedback };
    const settled = await settle({ ...scope, retries: [...scope.retries, tried] }, () => call(attempt));
    const isGood = settled.status === "fulfilled" && !failedSchema.safeParse(settled.value).success;
    if (isGood && failed.length > 0) onOvercome(failed);
    if (isGood || attempt >= options.attempts) return unwrap(settled);
    failed.push(...tried.failed);
    feedback = inScope(scope, () => feedbackOn(settled, options));
  }
}

/** The prompt with the feedback of each `retry` around it that no agent has been given yet. */
export function withFeedback(prompt: string, { retries }: Scope): string {
  const parts = [prompt];
  for (const tried of retries) {
    if (tried.feedback) parts.push(`Feedback on an earlier attempt:\n${tried.feedback}`);
    tried.feedback = undefined;
  }
  return parts.join("\n\n");
}
