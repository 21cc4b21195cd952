import type { ProcessSpec } from "./launch.js";
import type { ProcessResult } from "./ledger.js";

export interface RunOptions {
  /** Aborting ends the tree, and the outcome is `stopped`. If nothing was started yet, nothing ever will be. */
  readonly signal?: AbortSignal | undefined;
  /** Aborting leaves the process alone, and rejects with the signal's reason. */
  readonly detach?: AbortSignal | undefined;
  /** Awaited right before anything is started, signalled or settled. A rejection prevents that, and propagates. */
  beforeAct?(): Promise<void>;
  /** Awaited after `beforeAct`, as the last thing before a keeper is asked to start the process. A rejection propagates. */
  beforeStart?(): Promise<void>;
  /** Gets every line from the start, also when adopting or collecting. What it throws propagates, like a detach. */
  onStdoutLine?(line: string): void;
  /** Called once if the process is running and this call did not start it. */
  onAdopt?(): void;
  /** Awaited as soon as a process that this call started has ended. */
  onEnd?(): Promise<void>;
}

/** `dead`: there is no result, and the keeper and every known process are provably dead. */
export type ProcessState =
  | { readonly state: "absent" }
  | { readonly state: "running" }
  /** `followingUp`: its keeper still waits for its follow-up, or is doing it. */
  | { readonly state: "finished"; readonly result: ProcessResult; readonly followingUp?: true }
  | { readonly state: "dead" };

export type SpecSource = ProcessSpec | (() => Promise<ProcessSpec>);

export interface Supervisor {
  /**
   * Starts the process if nothing was ever started in `directory`, adopts it if it is running, and collects it if it
   * has finished. A `spec` function is called only in the first case.
   */
  run(directory: string, spec: SpecSource, options?: RunOptions): Promise<ProcessResult>;
  /** Starts the keeper now, so that the first `run` does not wait for it. */
  warm(): void;
  /** Lets go. Pending runs reject with `supervisor-closed`; their processes go on, and the keeper exits after the last. */
  close(): Promise<void>;
}
