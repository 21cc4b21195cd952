import type { Limits } from "./limits.js";

/** What a person may change as they resume a run. */
export interface ResumeRequest {
  readonly limits?: Limits | undefined;
  /** Changes that the run kind understands, such as a goal's `allowEdit`. */
  readonly amendments?: Readonly<Record<string, unknown>> | undefined;
  /** The person's word that the files in conflict are right as they are. */
  readonly keep?: boolean | undefined;
  /** Put back the changes that the run has stopped to ask about. Without this, they stay. */
  readonly undo?: boolean | undefined;
}
