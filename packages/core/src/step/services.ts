import type { Semaphore } from "@dogged/scheduler";
import type { JournalEvent } from "../contracts/events.js";
import type { Activity, Executor, Remembered } from "../contracts/executor.js";
import type { RunState } from "../contracts/run-state.js";

/** What happens in a run that this process owns, or in a run inside it. */
export type RunUpdate =
  | { readonly type: "event"; readonly event: JournalEvent; readonly run: Readonly<RunState> }
  | { readonly type: "activity"; readonly runId: string; readonly step: string; readonly activity: Activity };

/** If it throws, that is shown as a warning. */
export type Watcher = (update: RunUpdate) => void;

/** What the steps of an owned run share with those of the runs inside it. */
export interface StepServices {
  readonly watch: Watcher;
  /** Keeps calls in line here, where a usage limit can still hold them back. The executor enforces the real cap. */
  readonly launches: Semaphore;
  executor(name: string, remembered?: Remembered): Promise<Executor>;
}
