import type { Writable } from "node:stream";
import type { Caller, OperationContext, Watcher } from "@dogged/core";
import type { Config } from "./config/schema.js";
import type { Session } from "./session.js";

export interface CallOptions {
  /** Aborting pauses a run that the call drives, and ends a wait or a stream. */
  readonly signal?: AbortSignal | undefined;
  /** Sees a run that the call drives. Its text is not masked. */
  readonly watch?: Watcher | undefined;
  /** Takes the bytes of a raw diff, of any size, in place of its `patch`. It is not ended. */
  readonly output?: Writable | undefined;
  /** Called once a run is on disk and owned. `replay`: an earlier request with the same id started it. */
  readonly onStarted?: ((id: string, replay?: true) => void) | undefined;
  /** Also hears what a background runner warns of before it has the run, and why one could not be started. */
  readonly onWarning?: ((message: string) => void) | undefined;
  /** Hears what an operation says while it works. */
  readonly onProgress?: ((line: string) => void) | undefined;
}

/** One call of an operation, in an opened project. */
export type Call = Session & CallOptions & { readonly caller?: Caller };

/** What the operations that apply to every run are called with. `given` is the input before it was parsed. */
export type SessionContext = Call & OperationContext<Config> & { readonly given: Record<string, unknown> };
