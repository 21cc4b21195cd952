import type { Limits } from "./limits.js";

/** What a person may change as they resume a run. */
export interface ResumeRequest {
  readonly limits?: Limits | undefined;
  /** Changes that the run kind understands, such as a goal's `allowEdit`. */
  readonly amendments?: Readonly<Record<string, unknown>> | undefined;
  /** Options of the run's extensions. */
  readonly options?: Readonly<Record<string, unknown>> | undefined;
  /** The person's word that the files in conflict are right as they are. */
  readonly keep?: boolean | undefined;
  /** Put back the changes that the run has stopped to ask about. Without this, they stay. */
  readonly undo?: boolean | undefined;
  /** It comes from another command than `resume`, and so is no answer about those changes: the run asks again. */
  readonly indirect?: boolean | undefined;
  /** If another run is at work in the workspace, wait for it instead of throwing `workspace-busy`. */
  readonly queue?: boolean | undefined;
  /**
   * Who resumes it in no person's name, for the journal. A run whose runner died goes on just as it stood, without the
   * events of its kind's `resume`. One that has stopped or was asked to is left as it is, unless SIGTERM paused it.
   */
  readonly revivedBy?: string | undefined;
}
