import type { Outcome as RunOutcome, StepSummary, StepType } from "@dogged/core";
import { z } from "zod";
import { type Execution, outcomeStepOf, type ScriptRun } from "../run/state.js";

export const outcomeSchema = z.object({
  value: z.unknown().optional(),
  /** Present if the call failed. */
  error: z.string().optional(),
  /** The paths that it changed in the workspace, and the snapshot that holds them as it left them. */
  wrote: z.object({ paths: z.array(z.string()), tree: z.string() }).optional(),
});
export type Outcome = z.infer<typeof outcomeSchema>;

export function summaryOf({ error, wrote }: Outcome): StepSummary {
  if (error === undefined) return { status: "succeeded", changed: wrote?.paths };
  return { status: "failed", category: "call-failed", message: error, changed: wrote?.paths };
}

/** Records the outcome of a call. Its place in the journal is the order in which the script gets it. */
export const outcomeStep: StepType<Outcome, Outcome> = {
  name: "script-outcome",
  input: outcomeSchema,
  result: outcomeSchema,
  run: async (outcome) => outcome,
  summarize: summaryOf,
};

export const recordedOutcome = (run: ScriptRun, call: string, execution: Execution): Promise<Outcome> =>
  run.step({ step: outcomeStepOf(call, execution), attempt: 1 }, outcomeStep, {});

/** The call cannot go on for now, so the run stops. A resume takes it up where it is. */
export interface Halt {
  readonly halt: RunOutcome;
}

export interface WorkContext {
  /** The id for the work's step. Any further step adds `~` and a name. */
  readonly step: string;
  readonly beganAt: number;
}

export interface Work {
  readonly writes: boolean;
  /** For an agent: who is asked, and a guess at the tokens of what it is sent. */
  readonly spends?: { readonly agent: string; readonly tokens: number };
  /** After a crash or a pause it is called again with the same context, and must carry on from its recorded steps. */
  perform(context: WorkContext): Promise<Outcome | Halt>;
}

/** A call of the script, as replay sees it. */
export interface Call<Value> {
  readonly kind: string;
  readonly label: string;
  /** All that shapes it. */
  readonly fields: Readonly<Record<string, unknown>>;
  /** `process`: it takes one of the run's places. `code`: it is the script's own. `wait`: it can be dropped at no cost. */
  readonly effort: "process" | "code" | "wait";
  /** It waits for a person, so its item of a `fanOut` lets the next one begin. */
  readonly asksPerson?: boolean;
  /** Absolute paths. */
  readonly inputs?: readonly string[];
  /** Its outcome speaks of the files as they were, so it does not outlast a writing call that is made anew before it. */
  readonly readsWorkspace?: boolean;
  /** What shapes it from outside its fields, such as a role's text. Compared only after an edit or a failure. */
  readonly definition?: { readonly what: string; hash(): Promise<string> };
  /** Called only if it is not served from the journal. A rejection is the script's mistake, and is thrown there. */
  prepare(): Promise<Work>;
  /** What the script gets, by default the outcome's value. It may throw. */
  read?(outcome: Outcome): Value | Promise<Value>;
}
