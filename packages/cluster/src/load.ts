// @dogged/temporal is large and has native code, so it is looked for at run time and is no dependency of this package.
import { createRequire } from "node:module";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import type { Environment, ExecutorKind, Host } from "@dogged/core";
import { DoggedError, ignoring, messageOf } from "@dogged/errors";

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

const NAME = "@dogged/temporal";
const HINT = `Install it in the project or beside Dogged: npm install ${NAME}. In a clone of Dogged: npm run build`;

function resolveFrom(place: string | URL): string | undefined {
  try {
    return createRequire(place).resolve(NAME);
  } catch (error) {
    return ignoring("MODULE_NOT_FOUND")(error);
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
