import type { AgentDriver, Environment, Executor, Host } from "@dogged/core";
import type { WorkerEvent } from "../settings.js";
import type { RunStores } from "./run-stores.js";

/** What the calls of one worker share. */
export interface WorkerContext {
  readonly name: string;
  readonly env: Environment;
  readonly drivers: readonly AgentDriver[];
  readonly host: Host | undefined;
  /** The local one. */
  readonly executor: Executor;
  readonly stores: RunStores;
  readonly directory: string;
  tell(event: WorkerEvent): void;
}
