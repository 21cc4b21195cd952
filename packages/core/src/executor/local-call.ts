import type { ProcessSpec, RunOptions, Supervisor } from "@dogged/supervisor";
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

/** What a call's context is asked and told around the process in `directory`. */
export function hooksOf(
  context: CallContext,
  directory: string,
): Pick<RunOptions, "beforeAct" | "beforeStart" | "onEnd"> {
  return {
    beforeAct: () => context.assertOwner(),
    async beforeStart(): Promise<void> {
      while (await context.witness?.renew(directory)) await context.assertOwner();
    },
    onEnd: async () => context.witness?.end(directory),
  };
}
