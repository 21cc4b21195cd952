import { availableParallelism } from "node:os";
import { resolve } from "node:path";
import {
  createRuntime,
  type Defaults,
  type Environment,
  findProject,
  type Plugin,
  type Runtime,
  resolveMaxWorkers,
} from "@dogged/core";
import { type DoggedError, isDoggedError } from "@dogged/errors";
import type { Clock } from "@dogged/system";
import { clusterPlugin } from "./cluster.js";
import { loadConfig } from "./config/load.js";
import { loadPlugins } from "./config/plugins.js";
import type { Config } from "./config/schema.js";
import { toLimits } from "./limits.js";
import { notifier } from "./notify.js";
import { builtInPlugins } from "./plugins.js";
import { resolveProfile } from "./profiles.js";

export interface DoggedOptions {
  /** Any folder of the project. Default: the current one. */
  readonly cwd?: string | undefined;
  readonly env?: Environment | undefined;
  /** Added to the built-in plugins and the config's. */
  readonly plugins?: readonly Plugin[] | undefined;
  /** What a detached runner is started with. With `plugins`, give an `entry` that calls `serveDetached({ plugins })`. */
  readonly runner?: { readonly node?: string | undefined; readonly entry?: string | undefined } | undefined;
  readonly clock?: Clock | undefined;
  readonly onWarning?: ((message: string) => void) | undefined;
}

/** A project, opened. */
export interface Session {
  readonly runtime: Runtime;
  readonly config: Config;
  /** A broken config stops new runs only: those that exist can still be seen, stopped and resumed. */
  readonly configError: DoggedError | undefined;
  readonly cwd: string;
  readonly options: DoggedOptions;
}

function nestingOf({ nesting, maxWorkers: configured }: Config, env: Environment): Defaults["nesting"] {
  if (!nesting?.enabled) return undefined;
  const { maxWorkers } = resolveMaxWorkers({ env, configured, cores: availableParallelism() });
  return { maxSlots: nesting.maxSlots, maxDepth: nesting.maxDepth ?? 1, maxWorkers };
}

export async function openSession(options: DoggedOptions = {}): Promise<Session> {
  const { env = process.env, clock, onWarning } = options;
  const cwd = resolve(options.cwd ?? ".");
  const project = await findProject(cwd, env);
  let config: Config = {};
  let configured: Plugin[] = [];
  let configError: DoggedError | undefined;
  try {
    config = await loadConfig(project, env);
    configured = await loadPlugins(config.plugins ?? [], project.root);
  } catch (error) {
    if (!isDoggedError(error)) throw error;
    configError = error;
  }
  const { checks, protect, allowEdit, progressFile, worktree, maxWorkers } = config;
  const { notify } = config;
  const notifying = notify ? [{ name: "notify", observers: [notifier(notify, () => runtime.host)] }] : [];
  const cluster = clusterPlugin(config, project.root, env);
  const runtime: Runtime = createRuntime({
    ...{ project, env, clock, onWarning, maxWorkers },
    plugins: [...builtInPlugins, cluster, ...notifying, ...(options.plugins ?? []), ...configured],
    defaults: {
      checks,
      protect,
      allowEdit,
      progressFile,
      worktree,
      limits: toLimits(config.limits),
      nesting: nestingOf(config, env),
    },
    profile: async (request, registry) => {
      if (configError) throw configError;
      return resolveProfile(request, { config, registry, root: project.root, env });
    },
  });
  return { runtime, config, configError, cwd, options };
}
