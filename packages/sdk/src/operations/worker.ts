import { availableParallelism } from "node:os";
import { resolveMaxWorkers } from "@dogged/core";
import { loadTemporal, taskQueueOf, type WorkerEvent } from "../cluster.js";
import type { Session } from "../session.js";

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

/** Runs the steps of other machines' runs, with this machine's agents, until it is drained. */
export async function serveWorker(
  { runtime, config, configError, cwd }: Session,
  options: WorkerOptions,
): Promise<void> {
  if (configError) throw configError;
  const { project, env, registry, warn } = runtime.host;
  const { runWorker } = await loadTemporal(project.root);
  const cap = resolveMaxWorkers({ env, configured: config.maxWorkers, cores: availableParallelism() });
  if (cap.warning && !options.maxWorkers) warn(cap.warning);
  await runWorker({
    ...{ env, cwd, home: project.home, drivers: registry.drivers, name: options.name, signal: options.signal },
    taskQueue: options.taskQueue ?? taskQueueOf(config, env),
    maxWorkers: options.maxWorkers ?? cap.maxWorkers,
    remote: options.remote ?? env.DOGGED_GIT_REMOTE,
    onEvent: (event) => (event.type === "warning" ? warn(event.message) : options.onEvent?.(event)),
  });
}
