import type { JournalEvent, Outcome } from "./events.js";
import type { RunState } from "./run-state.js";

/** Watches runs from inside their owner. A failure is shown as a warning and never fails the run. */
export interface Observer {
  readonly name: string;
  /** Called in order, once the event is on disk. `run` may be ahead of it. The owner waits for it before it exits. */
  onEvent(event: JournalEvent, run: Readonly<RunState>): void | Promise<void>;
  /** A line to add to the message of an outermost run that is about to stop as `failed` or `blocked`. It must not throw. */
  advise?(outcome: Outcome, run: Readonly<RunState>): string | undefined;
}
