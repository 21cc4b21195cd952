// Steps that act outside the run, on a repository or a forge, and that a person can have tried again.
import { DoggedError, isDoggedError } from "@dogged/errors";
import { z } from "zod";
import { errorDataSchema } from "../contracts/events.js";
import type { Attempt, StepType } from "../contracts/step-type.js";
import { OWNERSHIP_ERRORS } from "../task/child-step.js";
import type { TaskRun } from "../task/progress.js";

/** With neither, a pause has cut it short. */
export interface Tried<Value> {
  readonly done?: Value | undefined;
  readonly error?: z.infer<typeof errorDataSchema> | undefined;
}

export interface OutsideStep<Input, Value> {
  readonly name: string;
  readonly input: z.ZodType<Input>;
  readonly value: z.ZodType<Value>;
  /** It first looks whether its effect has already happened. A `DoggedError` is put on record as the attempt's result. */
  run(input: Input, attempt: Attempt): Promise<Value>;
}

export function outsideStep<Input, Value extends object>(
  step: OutsideStep<Input, Value>,
): StepType<Input, Tried<Value>> {
  return {
    name: step.name,
    input: step.input,
    result: z.object({ done: step.value.optional(), error: errorDataSchema.optional() }),
    async run(input, attempt): Promise<Tried<Value>> {
      const { signal, host } = attempt;
      if (signal.aborted && !attempt.resumed) return {};
      try {
        return { done: await step.run(input, attempt) };
      } catch (error) {
        if (signal.aborted && (error === signal.reason || isDoggedError(error))) return {};
        if (!isDoggedError(error) || OWNERSHIP_ERRORS.includes(error.code)) throw error;
        return { error: { code: error.code, message: host.redact(error.message), hint: host.redact(error.hint) } };
      }
    },
    summarize: ({ done, error }) =>
      error
        ? { status: "failed", category: error.code, message: error.message }
        : { status: done ? "succeeded" : "cancelled" },
  };
}

/** What a step's attempt has put on record as its error. The same call after a resume makes a new attempt. */
export class StepFailure extends DoggedError {}

/** Gives the value of an `outsideStep`, from the record or from one new attempt. Throws a `StepFailure`. */
export async function doOutside<Input, Value>(
  run: TaskRun,
  name: { readonly step: string; readonly label?: string | undefined },
  type: StepType<Input, Tried<Value>>,
  input: Input,
): Promise<Value> {
  for (let attempt = 1; ; attempt++) {
    const isReplay = run.finishedAt({ ...name, attempt }) !== undefined;
    const { done, error } = await run.step({ ...name, attempt }, type, input);
    if (done !== undefined) return done;
    if (error && !isReplay) throw new StepFailure(error.code, error.message, { hint: error.hint });
  }
}
