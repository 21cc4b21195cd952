// The executor and a worker, with their settings as given, or from a project's config and environment.
import { availableParallelism } from "node:os";
import {
  type Environment,
  type Executor,
  type ExecutorKind,
  type Host,
  type Plugin,
  parseDuration,
  type Remembered,
  resolveMaxWorkers,
} from "@dogged/core";
import { DoggedError, installed } from "@dogged/errors";
import { listRefs, locateRemote, withoutCredentials } from "./git-remote.js";
import { DEFAULT_TASK_QUEUE, type ExecutorSettings, type WorkerSettings } from "./settings.js";

async function remoteOf({ remote, root, env }: ExecutorSettings): Promise<string> {
  if (remote) return locateRemote(remote, root, env);
  throw new DoggedError("invalid-config", "The Temporal executor needs a git remote to send the workspace through.", {
    hint: "Set `temporal.remote` in .dogged/config.yaml, or DOGGED_GIT_REMOTE, to one that the workers can push to.",
  });
}

/** The executor `temporal`, for a plugin's `executors`. Temporal's client is loaded when it is first needed. */
export function temporalExecutor(settings: ExecutorSettings): ExecutorKind {
  return {
    name: "temporal",
    remote: true,
    abilities: { wrapsLaunches: true },
    async check(): Promise<void> {
      await listRefs(await remoteOf(settings), settings.root, settings.env);
      const { checkServer } = await installed(import("./server.js"));
      await checkServer(settings.env, settings.taskQueue ?? DEFAULT_TASK_QUEUE);
    },
    async create(options): Promise<Executor> {
      const { createExecutor } = await installed(import("./coordinator/executor.js"));
      return createExecutor(settings, await remoteOf(settings), options);
    },
  };
}

/** The `temporal:` key of a project's config. */
export interface TemporalConfig {
  readonly remote?: string | undefined;
  readonly taskQueue?: string | undefined;
  /** A duration, such as `30s`. */
  readonly lostAfter?: string | undefined;
}

const SERVER_VARIABLES = ["TEMPORAL_ADDRESS", "TEMPORAL_NAMESPACE", "TEMPORAL_PROFILE"];
const REMEMBERED_VARIABLES = ["DOGGED_GIT_REMOTE", "DOGGED_TASK_QUEUE", ...SERVER_VARIABLES];

/** The variables that say where a run's steps go: as they are now, or else as they were when it began. */
function variablesOf(env: Environment, remembered: Remembered = {}): Record<string, string> {
  // A server is named whole, so that a new address never meets an old namespace.
  const namesServer = SERVER_VARIABLES.some((name) => env[name]);
  const entries = REMEMBERED_VARIABLES.flatMap((name) => {
    const value = env[name] || (namesServer && SERVER_VARIABLES.includes(name) ? undefined : remembered[name]);
    return value ? [[name, value]] : [];
  });
  return Object.fromEntries(entries);
}

/** Brings the executor `temporal`. Variables override the config, and a run remembers those that it began with. */
export function temporalPlugin(project: {
  readonly root: string;
  readonly env: Environment;
  readonly config?: TemporalConfig | undefined;
}): Plugin & { readonly executors: readonly [ExecutorKind] } {
  const { root, config: { remote, taskQueue, lostAfter } = {} } = project;
  const configured = (remembered: Remembered | undefined): ExecutorKind => {
    const env = { ...project.env, ...variablesOf(project.env, remembered) };
    return temporalExecutor({
      ...{ root, env, remote: env.DOGGED_GIT_REMOTE || remote, taskQueue: env.DOGGED_TASK_QUEUE || taskQueue },
      lostAfterMs: lostAfter ? parseDuration(lostAfter) : undefined,
    });
  };
  const executor: ExecutorKind = {
    name: "temporal",
    remote: true,
    abilities: { wrapsLaunches: true },
    check: async (remembered) => configured(remembered).check?.(),
    create: (options) => configured(options.remembered).create(options),
    async remember(earlier): Promise<Remembered> {
      const { DOGGED_GIT_REMOTE: url, ...others } = variablesOf(project.env, earlier);
      return { ...others, ...(url && { DOGGED_GIT_REMOTE: withoutCredentials(url) }) };
    },
  };
  return { name: "temporal", executors: [executor] };
}

/** Runs calls from a task queue until `signal` fires and those at hand are finished. It loads Temporal's native core. */
export async function runWorker(settings: WorkerSettings): Promise<void> {
  const { serve } = await import("./worker/serve.js");
  await serve(settings);
}

/** What is absent comes from the variables, then from the config. */
export type WorkerOptions = Pick<WorkerSettings, "taskQueue" | "remote" | "cwd" | "name" | "signal" | "onEvent"> & {
  /** Default: the machine's worker cap. */
  readonly maxWorkers?: number | undefined;
};

/** `runWorker` with the host's drivers, environment and state directory. Its warnings go to the host. */
export function serveWorker(
  host: Host,
  config: { readonly temporal?: TemporalConfig | undefined; readonly maxWorkers?: unknown },
  options: WorkerOptions,
): Promise<void> {
  const { project, env, registry, warn } = host;
  const cap = resolveMaxWorkers({ env, configured: config.maxWorkers, cores: availableParallelism() });
  if (cap.warning && !options.maxWorkers) warn(cap.warning);
  return runWorker({
    ...{ ...options, env, home: project.home, drivers: registry.drivers, host },
    taskQueue: options.taskQueue ?? (env.DOGGED_TASK_QUEUE || config.temporal?.taskQueue),
    maxWorkers: options.maxWorkers ?? cap.maxWorkers,
    remote: options.remote ?? env.DOGGED_GIT_REMOTE,
    onEvent: (event) => (event.type === "warning" ? warn(event.message) : options.onEvent?.(event)),
  });
}
