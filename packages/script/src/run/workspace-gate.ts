import { createSemaphore } from "@dogged/scheduler";

/** Keeps the agents that write in the workspace out of the way of checks that must see it still. */
export class WorkspaceGate {
  private readonly line = createSemaphore(1);
  private readonly writers = new Set<Promise<unknown>>();

  /** Beside other writers. */
  async writing<Value>(work: () => Promise<Value>): Promise<Value> {
    const leave = await this.line.acquire();
    const done = work();
    this.writers.add(done);
    leave();
    return done.finally(() => this.writers.delete(done));
  }

  /** Once the writers at work have ended. No other begins meanwhile. */
  readonly alone = <Value>(work: () => Promise<Value>): Promise<Value> =>
    this.line.run(async () => {
      await Promise.allSettled(this.writers);
      return work();
    });
}
