import type { Supervisor } from "@dogged/supervisor";
import type { Clock } from "@dogged/system";
import type { CallContext } from "../contracts/executor.js";

/** What one call works with. */
export interface LocalCall {
  readonly site: CallContext;
  /** The site's directory, as an absolute path. */
  readonly directory: string;
  readonly supervisor: Supervisor;
  readonly clock: Clock;
  /** Fires when the caller is deposed or the executor is closed. */
  readonly detach: AbortSignal;
  /** Makes text plain and masks its secrets. */
  clean(text: string): string;
}
