import type { AgentDriver, Environment, Executor } from "@dogged/core";
import type { WorkerEvent } from "../settings.js";
import type { Depots } from "./depots.js";

/** What the calls of one worker share. */
export interface Shop {
  readonly name: string;
  readonly env: Environment;
  readonly drivers: readonly AgentDriver[];
  /** The local one. */
  readonly executor: Executor;
  readonly depots: Depots;
  readonly yard: string;
  tell(event: WorkerEvent): void;
}
