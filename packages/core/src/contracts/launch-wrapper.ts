import type { AgentChoice, AgentRequest } from "./driver.js";
import type { CommandPurpose, ProcessLaunch } from "./executor.js";
import type { Host } from "./host.js";
import type { RunState } from "./run-state.js";

/** The run that a user started. Its steps, and those of the runs inside it, are wrapped alike. */
export type WrappedRun = Pick<RunState, "id" | "kind" | "labels" | "extended"> & {
  /** While it is being started or resumed: the options that were given for its extensions. */
  readonly options?: Readonly<Record<string, unknown>> | undefined;
};

/** What a wrapper has of one process, before it starts and after it has ended. */
export interface WrappedProcess {
  /** An existing folder of this process alone, for the wrapper's own files. It outlives the process. */
  readonly directory: string;
  /** Puts a line on the run's record for the user, unless it is there already. */
  tell(message: string): void;
}

/** What a process is started for. */
export interface LaunchDetails extends WrappedProcess {
  readonly purpose: "agent" | CommandPurpose;
  readonly run: WrappedRun;
  /** The run that the step belongs to: `run`, or one inside it. */
  readonly runId: string;
  readonly step: string;
  /** For an agent: which one, and what it was asked to keep to. */
  readonly agent?: AgentChoice | undefined;
  readonly access?: AgentRequest["access"] | undefined;
  /** The checkout or the copy that it works in, which is among `folders`. */
  readonly workspace: string;
  /** The folders that the step needs, as absolute paths. An agent's own settings and caches are not among them. */
  readonly folders: { readonly read: readonly string[]; readonly write: readonly string[] };
  /** For a wrapper that confines: the existing files and folders of hidden checks that this process is not to read. */
  readonly hidden: readonly string[];
  /** The variables that the step has set, as opposed to those that it inherits. */
  readonly ownVariables: readonly string[];
  /** The wrapper's `settings` on the machine that drives the run. */
  readonly settings: unknown;
}

/** Changes how the processes of steps are started, as a sandbox must. */
export interface LaunchWrapper {
  readonly name: string;
  /** Plain JSON, which is sent along with a call to another machine. */
  readonly settings?: unknown;
  /** Present if it confines processes: the rule that agents are told. Drivers then do without a sandbox of their own. */
  readonly confinement?: string;
  /** Pure. Default: it wraps every run. It also wraps a run that began under it, whatever this says later. */
  appliesTo?(run: WrappedRun, host: Host): boolean;
  /** Awaited before a run starts or resumes, and by `doctor`. What it throws leaves the run as it was. */
  check?(host: Host): Promise<void>;
  /** Awaited when a run looks up an agent, which is before it starts wherever that is known. Throw to refuse. */
  checkAgent?(agent: AgentChoice, host: Host): Promise<void>;
  /**
   * Awaited right before a process starts, and not when one is adopted. The new program must pass on stdin, stdout and
   * the exit status. To refuse, throw a `DoggedError`: nothing starts, the run or its node fails, and a resume asks again.
   */
  wrap(launch: ProcessLaunch, details: LaunchDetails, host: Host): ProcessLaunch | Promise<ProcessLaunch>;
  /**
   * Awaited once the process has ended, however it did, and before the files are looked at. It may be called again. If it
   * is `late`, the end may be long ago, so a change to the files may be anyone's.
   */
  ended?(process: WrappedProcess & { readonly late: boolean }, host: Host): Promise<void>;
}

declare module "./registry.js" {
  interface Registry {
    readonly launchWrappers: readonly LaunchWrapper[];
  }
}
