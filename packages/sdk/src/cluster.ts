// @dogged/temporal is large and has native code, so it is looked for at run time and is no dependency of this package.
import { createRequire } from "node:module";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { type AgentDriver, type Environment, type ExecutorKind, type Plugin, parseDuration } from "@dogged/core";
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

/** Brings the executor `temporal`, which loads its package only when a run uses it. */
export function clusterPlugin(config: Config, root: string, env: Environment): Plugin {
  const load = async (): Promise<ExecutorKind> => {
    const { remote, lostAfter } = config.temporal ?? {};
    return (await loadTemporal(root)).temporalExecutor({
      ...{ root, env, remote: env.DOGGED_GIT_REMOTE || remote, taskQueue: taskQueueOf(config, env) },
      lostAfterMs: lostAfter && parseDuration(lostAfter),
    });
  };
  const executor: ExecutorKind = {
    name: "temporal",
    remote: true,
    check: async () => (await load()).check?.(),
    create: async (options) => (await load()).create(options),
  };
  return { name: "temporal", executors: [executor] };
}
