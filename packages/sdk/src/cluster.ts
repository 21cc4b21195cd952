// @dogged/temporal is large and has native code, so it is looked for at run time and is no dependency of this package.
import { createRequire } from "node:module";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import {
  type AgentDriver,
  type Environment,
  type ExecutorKind,
  type Plugin,
  parseDuration,
  type Remembered,
} from "@dogged/core";
import { DoggedError, hasCode, messageOf } from "@dogged/errors";
import type { Config } from "./config/schema.js";

export type WorkerEvent =
  | { readonly type: "ready"; readonly worker: string; readonly server: string; readonly taskQueue: string }
  | { readonly type: "draining"; readonly running: number }
  | { readonly type: "started" | "finished"; readonly call: string }
  | { readonly type: "dropped"; readonly call: string; readonly why: string }
  | { readonly type: "warning"; readonly message: string };

type Settings = Readonly<Record<string, unknown>> & { readonly env: Environment };

interface TemporalPackage {
  withoutCredentials(url: string): string;
  temporalExecutor(settings: Settings): ExecutorKind;
  runWorker(settings: Settings & { drivers: readonly AgentDriver[]; onEvent(event: WorkerEvent): void }): Promise<void>;
}

const NAME = "@dogged/temporal";
const HINT = `Install it in the project or beside Dogged: npm install ${NAME}. In a clone of Dogged: npm run build`;

function resolveFrom(place: string | URL): string | undefined {
  try {
    return createRequire(place).resolve(NAME);
  } catch (error) {
    if (hasCode(error, "MODULE_NOT_FOUND")) return undefined;
    throw error;
  }
}

/** From the project, from beside Dogged, or from the clone that Dogged was built in. Throws `missing-package`. */
export async function loadTemporal(root: string): Promise<TemporalPackage> {
  const inClone = new URL("../../../packages/temporal/package.json", import.meta.url);
  const path = resolveFrom(join(root, "package.json")) ?? resolveFrom(import.meta.url) ?? resolveFrom(inClone);
  if (!path) {
    throw new DoggedError("missing-package", `Running on many machines needs the package ${NAME}.`, { hint: HINT });
  }
  try {
    return await import(pathToFileURL(path).href);
  } catch (cause) {
    const message = `${NAME} at ${path} cannot be loaded: ${messageOf(cause).split("\n")[0]}`;
    throw new DoggedError("missing-package", message, { hint: HINT, cause });
  }
}

export const taskQueueOf = ({ temporal }: Config, env: Environment): string | undefined =>
  env.DOGGED_TASK_QUEUE || temporal?.taskQueue;

const SERVER_VARIABLES = ["TEMPORAL_ADDRESS", "TEMPORAL_NAMESPACE", "TEMPORAL_PROFILE"];
const FLEET_VARIABLES = ["DOGGED_GIT_REMOTE", "DOGGED_TASK_QUEUE", ...SERVER_VARIABLES];

/** The variables that say where a run's steps go: as they are now, or else as they were when it began. */
export function fleetOf(env: Environment, remembered: Remembered = {}): Record<string, string> {
  // A server is named whole, so that a new address never meets an old namespace.
  const namesServer = SERVER_VARIABLES.some((name) => env[name]);
  const entries = FLEET_VARIABLES.flatMap((name) => {
    const value = env[name] || (namesServer && SERVER_VARIABLES.includes(name) ? undefined : remembered[name]);
    return value ? [[name, value]] : [];
  });
  return Object.fromEntries(entries);
}

/** Brings the executor `temporal`, which loads its package only when a run uses it. */
export function clusterPlugin(config: Config, root: string, given: Environment): Plugin {
  const load = async (remembered: Remembered | undefined): Promise<ExecutorKind> => {
    const env = { ...given, ...fleetOf(given, remembered) };
    const { remote, lostAfter } = config.temporal ?? {};
    return (await loadTemporal(root)).temporalExecutor({
      ...{ root, env, remote: env.DOGGED_GIT_REMOTE || remote, taskQueue: taskQueueOf(config, env) },
      lostAfterMs: lostAfter && parseDuration(lostAfter),
    });
  };
  const executor: ExecutorKind = {
    name: "temporal",
    remote: true,
    check: async (remembered) => (await load(remembered)).check?.(),
    create: async (options) => (await load(options.remembered)).create(options),
    async remember(earlier): Promise<Remembered> {
      const { withoutCredentials } = await loadTemporal(root);
      const { DOGGED_GIT_REMOTE: remote, ...others } = fleetOf(given, earlier);
      return { ...others, ...(remote && { DOGGED_GIT_REMOTE: withoutCredentials(remote) }) };
    },
  };
  return { name: "temporal", executors: [executor] };
}
