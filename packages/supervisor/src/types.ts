export interface ProcessSpec {
  /** A path, or a name to look up in the `PATH` of `env`. No shell is involved. */
  readonly program: string;
  readonly args: readonly string[];
  readonly cwd: string;
  /** The whole environment, apart from `PWD`, which is set to `cwd`. It is never written to disk. */
  readonly env: Readonly<Record<string, string | undefined>>;
  /** All that the process can read from its standard input. Default: nothing. */
  readonly stdin?: string | undefined;
  /** Enforced by the keeper, also when no caller is alive. */
  readonly timeoutMs?: number | undefined;
  /** How long the tree has between SIGTERM and SIGKILL. Default: 3000. */
  readonly graceMs?: number | undefined;
  /**
   * A Node script that stands in for `onEnd`. The keeper runs it when the process has ended and the caller is gone or
   * suspended, and any other caller gets the result only after that. Both may run.
   */
  readonly followUp?: { readonly script: string; readonly args: readonly string[] } | undefined;
}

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

/** `lost`: the keeper died before it recorded a result. */
export type ProcessOutcome = "exited" | "timeout" | "stopped" | "lost" | "not-started";

export interface ProcessResult {
  readonly outcome: ProcessOutcome;
  readonly exitCode: number | null;
  readonly signal: string | null;
  /** Why the process was not started, or which descendants could not be signalled. */
  readonly error?: string;
  /** The abort reason, if the outcome is `stopped` and the reason was a string. */
  readonly stopReason?: string;
  /** Milliseconds since the Unix epoch. */
  readonly startedAt: number;
  /** No process of the tree ran after this. */
  readonly endedAt: number;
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
