import { readFile } from "node:fs/promises";
import { type Host, loadRun, projectPaths, type RunState } from "@dogged/core";
import { DoggedError, hasCode, messageOf, PROGRAM } from "@dogged/errors";
import { type Attempt, type Holder, type Lease, type Leases, openLeases } from "@dogged/locks-and-leases";
import { unlessMissing } from "@dogged/system";
import { z } from "zod";
import type { DagInput } from "../run/state.js";
import { recoveryFile } from "./recovery-file.js";

type Parent = Pick<RunState, "id" | "createdAt">;

const recoverySchema = z.object({
  child: z.string(),
  /** The process that staged it. */
  pid: z.number(),
  requestId: z.string().optional(),
  /** The child has been seen on disk, so the parent stays taken even if the child is removed. */
  started: z.boolean(),
});
export type Recovery = z.infer<typeof recoverySchema>;

/**
 * The right to give a run its one child. A process holds the lease while it stages and drives the child; the record,
 * which only the holder can write, is what outlives both.
 */
export class RecoveryLease {
  private readonly host: Host;
  private readonly parent: string;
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
  async bind(lease: Lease, recovery: Omit<Recovery, "pid">): Promise<void> {
    await lease.bind(recovery.child);
    await lease.commit(this.file, `${JSON.stringify({ ...recovery, pid: process.pid })}\n`);
  }

  /** The recovery, if its child came to be. */
  async recovery(): Promise<Recovery | undefined> {
    const recovery = await this.read();
    return recovery && (recovery.started || (await this.isChild(recovery.child))) ? recovery : undefined;
  }

  /** Whoever holds the lease and is not known to be dead. */
  async holder(): Promise<Holder | undefined> {
    const holder = await this.leases.inspect(this.key);
    return holder?.state === "dead" ? undefined : holder;
  }

  async isChild(id: string): Promise<boolean> {
    try {
      const { state, input } = await loadRun(this.host, id);
      return state.kind === "dag" && (input as DagInput).lineage?.[0] === this.parent;
    } catch (error) {
      if (hasCode(error, "unknown-run")) return false;
      throw error;
    }
  }

  private async read(): Promise<Recovery | undefined> {
    const text = await unlessMissing(readFile(this.file, "utf8"));
    try {
      return text === undefined ? undefined : recoverySchema.parse(JSON.parse(text));
    } catch (cause) {
      throw new DoggedError(
        "lease-corrupt",
        `The record of the rerun of ${this.parent} is damaged: ${messageOf(cause)}`,
        {
          hint: `Look for its rerun in \`${PROGRAM} list\`. If there is none, delete ${this.file}.`,
          cause,
        },
      );
    }
  }
}

export function heldError(parent: string, child: string | undefined, pid: number, hint: string): DoggedError {
  const what = child === undefined ? "is staging its rerun" : `took it for the rerun ${child}`;
  return new DoggedError(
    "recovery-lease-held",
    `Run ${parent} can be recovered only once, and process ${pid} ${what}.`,
    {
      hint,
    },
  );
}

export function holderError(parent: string, { identity, owner }: Holder): DoggedError {
  return heldError(
    parent,
    identity,
    owner.pid,
    identity ? `Follow it: ${PROGRAM} wait ${identity}` : `${PROGRAM} list`,
  );
}

/** The id of a run's rerun, if it has one. */
export async function childOf(host: Host, parent: Parent): Promise<string | undefined> {
  return (await new RecoveryLease(host, parent).recovery())?.child;
}

/**
 * For the holder of the run's own lease. A rerun takes the recovery lease first and the run's second, so of a rerun
 * and a resume that race, at least one sees the other.
 */
export async function assertChildless(host: Host, parent: Parent): Promise<void> {
  const lease = new RecoveryLease(host, parent);
  // In this order: the record is written before the lease is released.
  const holder = await lease.holder();
  const recovery = await lease.recovery();
  if (recovery) {
    const { child, pid } = recovery;
    throw heldError(
      parent.id,
      child,
      pid,
      `Go on from there: \`${PROGRAM} resume ${child}\` or \`${PROGRAM} rerun ${child}\`.`,
    );
  }
  if (holder) throw holderError(parent.id, holder);
}
