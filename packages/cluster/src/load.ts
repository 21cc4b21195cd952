// @dogged/temporal is large and has native code, so it is looked for at run time and is no dependency of this package.
import { type Environment, type ExecutorKind, type Host, importOptional } from "@dogged/core";

export type WorkerEvent =
  | { readonly type: "ready"; readonly worker: string; readonly server: string; readonly taskQueue: string }
  | { readonly type: "draining"; readonly running: number }
  | { readonly type: "started" | "finished"; readonly call: string }
  | { readonly type: "dropped"; readonly call: string; readonly why: string }
  | { readonly type: "warning"; readonly message: string };

export interface WorkerOptions {
  readonly taskQueue?: string | undefined;
  /** Default: the machine's worker cap. */
  readonly maxWorkers?: number | undefined;
  /** This machine's URL or path for the git remote, where it differs from the coordinator's. */
  readonly remote?: string | undefined;
  readonly name?: string | undefined;
  /** Aborting drains the worker. */
  readonly signal: AbortSignal;
  readonly onEvent?: ((event: WorkerEvent) => void) | undefined;
}

interface TemporalPackage {
  temporalPlugin(project: { root: string; env: Environment; config: unknown }): { executors: [ExecutorKind] };
  serveWorker(host: Host, config: object, options: WorkerOptions & { cwd: string }): Promise<void>;
}

/** Throws `missing-package`. */
export function loadTemporal(root: string): Promise<TemporalPackage> {
  return importOptional({ name: "temporal", neededFor: "Running on many machines", from: import.meta.url, root });
}
