import type { ItemSlot, Pass, RunContext } from "@dogged/core";
import { Admission, type Resources } from "./admission.js";
import type { Frame } from "./frame.js";
import { type DagData, type DagEvent, type DagInput, type NodeRecord, own } from "./state.js";

export type DagRun = RunContext<DagInput, DagData, DagEvent>;

const LONGEST_LINE = 500;

/** What the nodes of one run share while it is driven. */
export class Engine {
  readonly run: DagRun;
  readonly data: DagData;
  readonly runPass: (frame: Frame) => Promise<Pass>;
  /** The nodes that have asked for their signal. */
  readonly cancellable: Set<{ abortIfCancelled(): void }> = new Set();
  private readonly admission: Admission;
  /** The workspace as nodes held it when the last runner died: their processes may still be at work. */
  private readonly kept = new Map<string, Resources>();
  private busy = 0;
  private parked: ((commanded: boolean) => void)[] = [];
  private ended = false;

  constructor(run: DagRun, runPass: Engine["runPass"]) {
    this.run = run;
    this.runPass = runPass;
    this.data = run.state.data;
    this.admission = new Admission(run.input.concurrency);
    for (const id in this.data.nodes) {
      const { status, holds, batch } = this.data.nodes[id] as NodeRecord;
      if (status === "running" && holds && (batch?.[0] ?? id) === id) this.kept.set(id, { use: holds, slot: true });
    }
    for (const resources of this.kept.values()) this.admission.occupy(resources);
  }

  /**
   * How many nodes of one pass may be under way or in line; the rest wait, more cheaply, in its ready queue. Nodes that
   * the last runner left at work must all be reached, as others may be waiting for what they hold.
   */
  get window(): number {
    return this.kept.size > 0 ? Infinity : this.run.input.concurrency + LONGEST_LINE;
  }

  /** The nodes that the last runner left at work, and that have not been reached yet. */
  get leftAtWork(): string[] {
    return [...this.kept.keys()];
  }

  recordOf(id: string): NodeRecord {
    return own(this.data.nodes, id) ?? { status: "pending" };
  }

  /** Passes commands on to the nodes for the length of `work`. */
  async during<Value>(work: () => Promise<Value>): Promise<Value> {
    const heard = (): void => {
      if (this.ended) return;
      for (const node of this.cancellable) node.abortIfCancelled();
      for (const id of this.kept.keys()) if (this.recordOf(id).status === "cancelled") this.giveUp(id);
      this.wake(!this.run.signal.aborted);
      if (this.run.signal.aborted) this.admission.close();
      else void this.run.nextCommand().then(heard);
    };
    heard();
    try {
      return await work();
    } finally {
      this.ended = true;
    }
  }

  /** Does `work` once it is admitted. Rejects with the reason of the run's signal if the run stops first. */
  async admitted<Value>(resources: Resources, rank: number, work: () => Promise<Value>, id?: string): Promise<Value> {
    const kept = id === undefined ? undefined : this.kept.get(id);
    if (id !== undefined) this.kept.delete(id);
    let inside = false;
    this.busy++;
    try {
      inside = kept !== undefined || (await this.admission.enter(resources, rank));
      if (!inside) throw this.run.signal.reason;
      return await work();
    } finally {
      if (inside) this.admission.leave(kept ?? resources);
      this.busy--;
      this.watchForIdle();
    }
  }

  /** Frees what a node held under the last runner, as it will not run again. */
  giveUp(id: string): void {
    const resources = this.kept.get(id);
    if (resources && this.kept.delete(id)) this.admission.leave(resources);
  }

  /** For work that needs no slot and no workspace, so that waiting nodes know the run is not idle. */
  working<Value>(work: () => Promise<Value>): Promise<Value> {
    return this.admitted({ use: "none", slot: false }, 0, work);
  }

  /** Does `work` within the `concurrency` of the groups around it. */
  inSlot<Value>(slot: ItemSlot, work: () => Promise<Value>): Promise<Value> {
    return this.working(async () => {
      const release = await slot.acquire();
      return work().finally(release);
    });
  }

  nextCommand(): Promise<boolean> {
    if (this.run.signal.aborted) return Promise.resolve(false);
    return new Promise((resolve) => {
      if (this.parked.push(resolve) === 1) this.watchForIdle();
    });
  }

  private watchForIdle(): void {
    if (this.busy > 0 || this.parked.length === 0) return;
    // Whatever has become ready is in line before this fires.
    setImmediate(() => this.busy === 0 && this.wake(false));
  }

  private wake(commanded: boolean): void {
    for (const resolve of this.parked.splice(0)) resolve(commanded);
  }
}
