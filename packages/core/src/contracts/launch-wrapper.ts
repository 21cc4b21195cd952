import type { AgentChoice, AgentRequest } from "./driver.js";
import type { CommandPurpose, ProcessLaunch } from "./executor.js";
import type { Host } from "./host.js";
import type { RunState } from "./run-state.js";

/** The run that a user started. Its steps, and those of the runs inside it, are wrapped alike. */
export type WrappedRun = Pick<RunState, "id" | "kind" | "labels" | "extended">;

/** What a process is started for. */
export interface LaunchDetails {
  readonly purpose: "agent" | CommandPurpose;
  readonly run: WrappedRun;
  /** The run that the step belongs to: `run`, or one inside it. */
  readonly runId: string;
  readonly step: string;
  /** For an agent: which one, and what it was asked to keep to. */
  readonly agent?: AgentChoice | undefined;
  readonly access?: AgentRequest["access"] | undefined;
  /** The folders that the step needs, as absolute paths. An agent's own settings and caches are not among them. */
  readonly folders: { readonly read: readonly string[]; readonly write: readonly string[] };
  /** An existing folder of this process alone, for the wrapper's own files. It outlives the process. */
  readonly directory: string;
}

/** Changes how the processes of steps are started, as a sandbox must. */
export interface LaunchWrapper {
  readonly name: string;
  /** Pure. Default: it wraps every run. A run that it applies to is refused if its executor cannot wrap launches. */
  appliesTo?(run: WrappedRun, host: Host): boolean;
  /**
   * Awaited right before a process starts, and not when one is adopted. The new program must pass on stdin, stdout and
   * the exit status. To refuse, throw a `DoggedError`: nothing starts, the run or its node fails, and a resume asks again.
   */
  wrap(launch: ProcessLaunch, details: LaunchDetails, host: Host): ProcessLaunch | Promise<ProcessLaunch>;
}

declare module "./registry.js" {
  interface Registry {
    readonly launchWrappers: readonly LaunchWrapper[];
  }
}
