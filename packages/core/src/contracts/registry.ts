import type { AgentDriver } from "./driver.js";
import type { ExecutorKind } from "./executor.js";
import type { Observer } from "./observer.js";

/**
 * The parts that the loaded plugins bring. A look-up by name throws a coded error that lists the choices. A part that is
 * itself given the `Host`, such as a run kind, adds its look-up from its own file, so that no two contracts need each other.
 */
export interface Registry {
  driver(name: string): AgentDriver;
  executor(name: string): ExecutorKind;
  readonly drivers: readonly AgentDriver[];
  readonly executors: readonly ExecutorKind[];
  readonly observers: readonly Observer[];
  /** All that the plugins have under this key of `provides`, unchecked. */
  provided(key: string): readonly unknown[];
}
