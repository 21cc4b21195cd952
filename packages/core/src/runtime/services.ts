import { messageOf } from "@dogged/errors";
import { createSemaphore } from "@dogged/scheduler";
import type { Executor } from "../contracts/executor.js";
import type { Host } from "../contracts/host.js";
import type { Watcher } from "../step/services.js";
import { runChild, tellChild } from "./child-run.js";
import type { Services } from "./runner.js";

export function createServices(host: Host, maxWorkers: number, watcher?: Watcher): Services {
  const { registry, project, clock } = host;
  const executors = new Map<string, Promise<Executor>>();
  let observed = Promise.resolve();
  const watch: Watcher = (update) => {
    try {
      watcher?.(update);
    } catch (error) {
      host.warn(`A watcher failed: ${messageOf(error)}`);
    }
  };
  return {
    ...{ host, watch, runChild, tellChild, launches: createSemaphore(maxWorkers) },
    unwatched: () => createServices(host, maxWorkers),
    executor(name, remembered): Promise<Executor> {
      const options = { home: project.home, maxWorkers, clock, remembered };
      const executor = executors.get(name) ?? Promise.resolve(registry.executor(name).create(options));
      executors.set(name, executor);
      return executor;
    },
    onEvent(event, run): void {
      watch({ type: "event", event, run });
      for (const observer of registry.observers) {
        observed = observed
          .then(() => observer.onEvent(event, run))
          .catch((error: unknown) => host.warn(`The observer "${observer.name}" failed: ${messageOf(error)}`));
      }
    },
    async close(): Promise<void> {
      await observed;
      // One that could not be created has already failed the step that asked for it.
      for (const created of await Promise.allSettled(executors.values())) {
        if (created.status === "fulfilled") await created.value.close();
      }
      executors.clear();
    },
  };
}
