import type { Executor, ExecutorKind } from "@dogged/core";
import { DoggedError, installed } from "@dogged/errors";
import { listRefs, locateRemote } from "../git-remote.js";
import { DEFAULT_TASK_QUEUE, type ExecutorSettings } from "../settings.js";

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
    async check(): Promise<void> {
      await listRefs(await remoteOf(settings), settings.root, settings.env);
      const { checkServer } = await installed(import("../server.js"));
      await checkServer(settings.env, settings.taskQueue ?? DEFAULT_TASK_QUEUE);
    },
    async create(options): Promise<Executor> {
      const { createExecutor } = await installed(import("./executor.js"));
      return createExecutor(settings, await remoteOf(settings), options);
    },
  };
}
