import { type Attempt, FileGuard, type StepType } from "@dogged/core";
import { messageOf } from "@dogged/errors";
import { z } from "zod";
import { type Call, type Outcome, outcomeSchema, summaryOf } from "../replay/call.js";
import { digest } from "../replay/keys.js";
import type { Pass } from "../run/pass.js";
import { asRecorded } from "../script/json.js";

/** Runs in the runner itself. Its result is `null` if it was cut off, which is all that another process can say of it. */
export const inProcessStep: StepType<null, Outcome | null> = {
  name: "script-in-process",
  input: z.null(),
  result: outcomeSchema.nullable(),
  run: async () => null,
  summarize: (outcome) => (outcome ? summaryOf(outcome) : { status: "cancelled" }),
};

/** Runs `work` as a step until one attempt gets to its end. A pause does not wait for it. */
export async function inProcess(
  pass: Pass,
  step: string,
  label: string,
  work: (attempt: Attempt) => Promise<Outcome | null>,
): Promise<Outcome> {
  const run = (_input: null, attempt: Attempt): Promise<Outcome | null> =>
    new Promise((resolve, reject) => {
      if (attempt.signal.aborted) return resolve(null);
      attempt.signal.addEventListener("abort", () => resolve(null), { once: true });
      work(attempt).then(resolve, reject);
    });
  for (let attempt = 1; ; attempt++) {
    const outcome = await pass.run.step({ step, attempt, label }, { ...inProcessStep, run }, null);
    if (outcome) return outcome;
  }
}

function thrownOutcome(error: unknown): Outcome {
  const { name = "Error", stack, code }: Partial<NodeJS.ErrnoException> = error instanceof Error ? error : {};
  return { error: messageOf(error), value: { name, stack, code: typeof code === "string" ? code : undefined } };
}

export interface Code {
  readonly source: string;
  run(signal: AbortSignal): Promise<unknown>;
  /** Called after it, before its outcome is recorded. */
  after(): void;
}

export function stepCall(pass: Pass, name: string, code: Code): Call<unknown> {
  const label = pass.label(name);
  const work = async (attempt: Attempt): Promise<Outcome> => {
    const { signal } = attempt;
    const guard = new FileGuard(attempt, attempt.root, {});
    await guard.witness.beginInPlace();
    const outcome = await code
      .run(signal)
      .then((value) => ({ value: asRecorded(`The value of step "${label}"`, value) }))
      .catch(thrownOutcome);
    if (!signal.aborted) code.after();
    if (!signal.aborted) await guard.close();
    return outcome;
  };
  return {
    kind: "step",
    label,
    fields: { name },
    effort: "code",
    definition: { what: "code", hash: async () => digest(code.source.replace(/\s+/g, " ")) },
    prepare: async () => ({ writes: true, perform: ({ step }) => inProcess(pass, step, label, work) }),
    read({ value, error }): unknown {
      if (error === undefined) return value;
      throw Object.assign(new Error(error), value);
    },
  };
}
