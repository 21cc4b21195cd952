import type { AgentDriver, Environment, Host } from "@dogged/core";

export const DEFAULT_TASK_QUEUE = "dogged";
export const DEFAULT_LOST_AFTER_MS = 30_000;

interface Settings {
  /** Temporal's own variables here name the server, and git's give access to the remote. */
  readonly env: Environment;
  /** Default: `dogged`. */
  readonly taskQueue?: string | undefined;
}

export interface ExecutorSettings extends Settings {
  /** The project's root, in which `remote` is looked up. */
  readonly root: string;
  /** Where workspaces travel: a URL, a path, or the name of one of the project's git remotes. */
  readonly remote: string | undefined;
  /** A worker that is silent for this long is replaced. Default: 30 s. */
  readonly lostAfterMs?: number | undefined;
}

export type WorkerEvent =
  | { readonly type: "ready"; readonly worker: string; readonly server: string; readonly taskQueue: string }
  | { readonly type: "draining"; readonly running: number }
  | { readonly type: "started" | "finished"; readonly call: string }
  /** It gives no result: the call has passed to another worker, was ended, or could not be done here. */
  | { readonly type: "dropped"; readonly call: string; readonly why: string }
  | { readonly type: "warning"; readonly message: string };

export interface WorkerSettings extends Settings {
  /** The state directory. Checkouts are made in its `workers` folder. */
  readonly home: string;
  /** The most calls that run at once. */
  readonly maxWorkers: number;
  readonly drivers: readonly AgentDriver[];
  /** It has the launch wrappers. Without it, a call of a run that is under one is refused. */
  readonly host?: Host | undefined;
  /** This machine's URL or path for the git remote. Default: the one that the coordinator uses. */
  readonly remote?: string | undefined;
  /** Where a relative `remote` is looked up. Default: the current directory. */
  readonly cwd?: string | undefined;
  /** Shown in `status`. Default: pid@host. */
  readonly name?: string | undefined;
  /** Aborting drains the worker: it takes no more calls, and finishes those that it has. */
  readonly signal: AbortSignal;
  readonly onEvent?: ((event: WorkerEvent) => void) | undefined;
}
