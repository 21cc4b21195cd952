import type { AgentDriver } from "./driver.js";
import type { ExecutorKind } from "./executor.js";
import type { LaunchWrapper } from "./launch-wrapper.js";
import type { NodeKind } from "./node-kind.js";
import type { Observer } from "./observer.js";
import type { RunExtension } from "./run-extension.js";
import type { RunKind } from "./run-kind.js";
import type { StepType } from "./step-type.js";

/** The parts of a plugin that a runtime works with. `Plugin` adds what reaches the user. */
export interface RuntimePlugin {
  readonly name: string;
  readonly runKinds?: readonly RunKind[];
  readonly runExtensions?: readonly RunExtension[];
  /** Every step type that its run kinds use, so that any process can end a step that was cut off. */
  readonly stepTypes?: readonly StepType[];
  readonly nodeKinds?: readonly NodeKind[];
  readonly drivers?: readonly AgentDriver[];
  readonly executors?: readonly ExecutorKind[];
  readonly observers?: readonly Observer[];
  /** Each is given the launch that the one before it made, so the last plugin's is outermost. */
  readonly launchWrappers?: readonly LaunchWrapper[];
  /** Parts for other plugins, under the key that those ask for, such as `forges`. */
  readonly provides?: Readonly<Record<string, readonly unknown[]>>;
}
