import type { AgentDriver } from "../agent/driver.js";
import type { Executor, ExecutorOptions, Remembered } from "../executor/executor.js";
import type { JournalEvent } from "../run/events.js";
import type { RunKind } from "../run/kind.js";
import type { RunState } from "../run/state.js";
import type { StepType } from "../step/step-type.js";
import type { NodeKind } from "./node-kind.js";

export interface ExecutorKind {
  readonly name: string;
  /** Its calls run on other machines: they get an `origin`, and this machine's cap and agents play no part. */
  readonly remote?: boolean | undefined;
  /** Awaited before a run starts or resumes. What it throws leaves the run as it was. */
  check?(remembered?: Remembered): Promise<void>;
  /** For a remote one: what a new run is to store. `earlier` is what the run that it reruns has stored. */
  remember?(earlier?: Remembered): Promise<Remembered>;
  create(options: ExecutorOptions): Executor | Promise<Executor>;
}

/** Watches runs from inside their owner. A failure is shown as a warning and never fails the run. */
export interface Observer {
  readonly name: string;
  /** Called in order, once the event is on disk. `run` may be ahead of it. The owner waits for it before it exits. */
  onEvent(event: JournalEvent, run: Readonly<RunState>): void | Promise<void>;
}

/** Built-in plugins use this same contract. */
export interface Plugin {
  readonly name: string;
  readonly runKinds?: readonly RunKind[];
  /** Every step type that its run kinds use, so that any process can end a step that was cut off. */
  readonly stepTypes?: readonly StepType[];
  readonly nodeKinds?: readonly NodeKind[];
  readonly drivers?: readonly AgentDriver[];
  readonly executors?: readonly ExecutorKind[];
  readonly observers?: readonly Observer[];
}
