import { messageOf } from "@dogged/errors";
import { createSemaphore, type Semaphore } from "@dogged/scheduler";
import type { JournalEvent } from "../contracts/events.js";
import type { Activity, Executor, Remembered } from "../contracts/executor.js";
import type { Host } from "../contracts/host.js";
import type { RunState } from "../contracts/run-state.js";

/** What happens in a run that this process owns, or in a run inside it. */
export type RunUpdate =
  | { readonly type: "event"; readonly event: JournalEvent; readonly run: Readonly<RunState> }
  | { readonly type: "activity"; readonly runId: string; readonly step: string; readonly activity: Activity };

/** If it throws, that is shown as a warning. */
export type Watcher = (update: RunUpdate) => void;

/** What an owned run shares with the runs inside it. */
export class Services {
  readonly host: Host;
  readonly watch: Watcher;
  /** Keeps calls in line here, where a usage limit can still hold them back. The executor enforces the real cap. */
  readonly launches: Semaphore;
  private readonly maxWorkers: number;
  private readonly executors = new Map<string, Promise<Executor>>();
  private observed: Promise<void> = Promise.resolve();

  constructor(host: Host, maxWorkers: number, watch: Watcher = () => undefined) {
    this.host = host;
    this.watch = (update): void => {
      try {
        watch(update);
      } catch (error) {
        host.warn(`A watcher failed: ${messageOf(error)}`);
      }
    };
    this.maxWorkers = maxWorkers;
    this.launches = createSemaphore(maxWorkers);
  }

  unwatched(): Services {
    return new Services(this.host, this.maxWorkers);
  }

  executor(name: string, remembered?: Remembered): Promise<Executor> {
    const { registry, project, clock } = this.host;
    const executor =
      this.executors.get(name) ??
      Promise.resolve(
        registry.executor(name).create({ home: project.home, maxWorkers: this.maxWorkers, clock, remembered }),
      );
    this.executors.set(name, executor);
    return executor;
  }

  readonly onEvent = (event: JournalEvent, run: Readonly<RunState>): void => {
    this.watch({ type: "event", event, run });
    for (const observer of this.host.registry.observers) {
      this.observed = this.observed
        .then(() => observer.onEvent(event, run))
        .catch((error: unknown) => this.host.warn(`The observer "${observer.name}" failed: ${messageOf(error)}`));
    }
  };

  async close(): Promise<void> {
    await this.observed;
    // One that could not be created has already failed the step that asked for it.
    for (const created of await Promise.allSettled(this.executors.values())) {
      if (created.status === "fulfilled") await created.value.close();
    }
  }
}
