import { readFile } from "node:fs/promises";
import { type Host, loadRun, projectPaths, type RunState } from "@dogged/core";
import { DoggedError, messageOf, PROGRAM } from "@dogged/errors";
import { type Attempt, type Holder, type Lease, type Leases, openLeases } from "@dogged/locks-and-leases";
import { unlessMissing } from "@dogged/system";
import { z } from "zod";
import type { DagInput } from "../run/state.js";
import { unlessUnknown } from "./dag-run.js";
import { recoveryFile } from "./recovery-file.js";

type Parent = Pick<RunState, "id" | "createdAt">;

const recordSchema = z.object({
  child: z.string(),
  /** The process that staged it. */
  pid: z.number(),
  requestId: z.string().optional(),
  /** The child has been seen on disk, so the parent stays taken even if the child is removed. */
  started: z.boolean(),
});
export type RerunRecord = z.infer<typeof recordSchema>;

/**
 * The right to give a run its one child. A process holds the lease while it stages and drives the child; the record,
 * which only the holder can write, is what outlives both.
 */
export class RerunLease {
  readonly parent: string;
  private readonly host: Host;
  private readonly leases: Leases;
  private readonly key: string;
  private readonly file: string;

  constructor(host: Host, { id, createdAt }: Parent) {
    this.host = host;
    this.parent = id;
    this.leases = openLeases(projectPaths(host.project).leases, { clock: host.clock });
    // An id can be used again once its run is removed.
    this.key = `recovery:${id}@${createdAt}`;
    this.file = recoveryFile(host.project, id);
  }

  tryAcquire(): Promise<Attempt> {
    return this.leases.tryAcquire(this.key, { replace: "dead" });
  }

  /** Call it before the child is created, and again with `started` afterwards. */
  async bind(lease: Lease, record: Omit<RerunRecord, "pid">): Promise<void> {
    await lease.bind(record.child);
    await lease.commit(this.file, `${JSON.stringify({ ...record, pid: process.pid })}\n`);
  }

  /** The record, if its child came to be. */
  async record(): Promise<RerunRecord | undefined> {
    const text = await unlessMissing(readFile(this.file, "utf8"));
    if (text === undefined) return undefined;
    const record = this.parse(text);
    return record.started || (await this.isChild(record.child)) ? record : undefined;
  }

  /** Whoever holds the lease and is not known to be dead. */
  async holder(): Promise<Holder | undefined> {
    const holder = await this.leases.inspect(this.key);
    return holder?.state === "dead" ? undefined : holder;
  }

  async isChild(id: string): Promise<boolean> {
    const run = await unlessUnknown(loadRun(this.host, id));
    return run?.state.kind === "dag" && (run.input as DagInput).lineage?.[0] === this.parent;
  }

  heldError(child: string | undefined, pid: number, hint: string): DoggedError {
    const what = child === undefined ? "is staging its rerun" : `took it for the rerun ${child}`;
    const message = `Run ${this.parent} can be recovered only once, and process ${pid} ${what}.`;
    return new DoggedError("recovery-lease-held", message, { hint });
  }

  holderError({ identity, owner }: Holder): DoggedError {
    return this.heldError(identity, owner.pid, identity ? `Follow it: ${PROGRAM} wait ${identity}` : `${PROGRAM} list`);
  }

  private parse(text: string): RerunRecord {
    try {
      return recordSchema.parse(JSON.parse(text));
    } catch (cause) {
      const message = `The record of the rerun of ${this.parent} is damaged: ${messageOf(cause)}`;
      const hint = `Look for its rerun in \`${PROGRAM} list\`. If there is none, delete ${this.file}.`;
      throw new DoggedError("lease-corrupt", message, { hint, cause });
    }
  }
}

/** The id of a run's rerun, if it has one. */
export async function childOf(host: Host, parent: Parent): Promise<string | undefined> {
  return (await new RerunLease(host, parent).record())?.child;
}

/**
 * For the holder of the run's own lease. A rerun takes the rerun lease first and the run's second, so of a rerun
 * and a resume that race, at least one sees the other.
 */
export async function assertChildless(host: Host, parent: Parent): Promise<void> {
  const lease = new RerunLease(host, parent);
  // In this order: the record is written before the lease is released.
  const holder = await lease.holder();
  const record = await lease.record();
  if (record) {
    const hint = `Go on from there: \`${PROGRAM} resume ${record.child}\` or \`${PROGRAM} rerun ${record.child}\`.`;
    throw lease.heldError(record.child, record.pid, hint);
  }
  if (holder) throw lease.holderError(holder);
}
