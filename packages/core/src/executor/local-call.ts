import type { ProcessResult, ProcessSpec, RunOptions, Supervisor } from "@dogged/supervisor";
import type { Clock } from "@dogged/system";
import type { CallContext, ProcessLaunch } from "../contracts/executor.js";
import type { Slots } from "./slots.js";

/** What one call of the local executor works with. */
export interface LocalCall {
  readonly context: CallContext;
  /** The context's directory, as an absolute path. */
  readonly directory: string;
  readonly supervisor: Supervisor;
  readonly slots: Slots;
  readonly clock: Clock;
  /** Fires when the caller is deposed or the executor is closed. */
  readonly detach: AbortSignal;
  /** Makes text plain and masks its secrets. */
  clean(text: string): string;
}

/** Every process starts from this. The files are looked at last, so that what a wrapper writes is not the step's. */
export async function specOf(
  context: CallContext,
  directory: string,
  launch: ProcessLaunch,
  writes: readonly string[] = [],
): Promise<ProcessSpec> {
  const wrapped = (await context.wrapLaunch?.(launch, { directory, writes })) ?? launch;
  return { ...wrapped, followUp: await context.witness?.begin(directory) };
}

/** Starts, adopts or collects the process in `directory`, with what the call's context is asked and told around it. */
export async function runProcess(
  { context, supervisor, detach }: LocalCall,
  directory: string,
  spec: () => Promise<ProcessSpec>,
  options: RunOptions,
): Promise<ProcessResult> {
  let sawEnd = false;
  const result = await supervisor.run(directory, spec, {
    ...options,
    detach,
    beforeAct: () => context.assertOwner(),
    async beforeStart(): Promise<void> {
      while (await context.witness?.renew(directory)) await context.assertOwner();
    },
    async onEnd(): Promise<void> {
      sawEnd = true;
      await context.afterProcess?.(directory, false);
      await context.witness?.end(directory);
    },
  });
  if (!sawEnd) await context.afterProcess?.(directory, true);
  return result;
}
