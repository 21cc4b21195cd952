import { join } from "node:path";
import { type AcquireOptions, type Holder, type Lease, type Leases, openLeases } from "@dogged/locks-and-leases";
import { createSemaphore } from "@dogged/scheduler";
import { sleepUnlessAborted, systemClock, systemDisk, unlessMissing } from "@dogged/system";
import { z } from "zod";
import { isCallAlive, isCallFinished } from "./call-directory.js";
import { onAbort } from "./signals.js";
import { Ticket } from "./tickets.js";

/** `left`: the holder has stopped watching the call, so only the call's processes keep the slot. */
const metaSchema = z.object({ call: z.string(), left: z.boolean().optional() });

/** Other processes are watched in real time, whatever the injected clock does. */
const POLL_MS = 40;

const callOf = (holder: Holder): string | undefined => metaSchema.safeParse(holder.meta).data?.call;

async function isVacant(holder: Holder): Promise<boolean> {
  const meta = metaSchema.safeParse(holder.meta).data;
  if (!meta) return holder.state === "dead";
  if (isCallFinished(meta.call)) return true;
  return (holder.state === "dead" || meta.left === true) && !(await isCallAlive(meta.call));
}

export interface Slot {
  release(): Promise<void>;
  /** Stops holding it for ourselves. It stays taken while the call's processes live. */
  leave(): Promise<void>;
}

/** The worker slots of all processes that share a directory: one lease each, named by its number. */
export class Slots {
  private readonly leases: Leases;
  private readonly ticket: Ticket;
  /** Only the first in line looks for a slot. */
  private readonly line = createSemaphore(1);
  private readonly held = new Set<Lease>();
  /** Waiters that have not been told that they are queued. */
  private readonly untold = new Set<() => void>();
  private isFull = false;
  private freed = 0;
  private wake: AbortController | undefined;

  constructor(
    private readonly directory: string,
    private readonly cap: number,
  ) {
    this.leases = openLeases(directory);
    this.ticket = new Ticket(join(directory, "waiting"), cap);
  }

  /** Waits for a slot, in order. Aborting rejects with the signal's reason. */
  async take(call: string, signal: AbortSignal, onQueued: (cap: number) => void): Promise<Slot> {
    const tell = (): void => onQueued(this.cap);
    if (this.isFull) tell();
    else this.untold.add(tell);
    try {
      return await this.line.run(() => this.waitForSlot(call, signal), { signal });
    } finally {
      this.untold.delete(tell);
    }
  }

  /** Takes over the slot that an earlier owner of the call holds, even one beyond our cap. It never waits. */
  async adopt(call: string): Promise<Slot | undefined> {
    // Slots come into use from the lowest up, so there are no more of them than directories.
    const known = (await unlessMissing(systemDisk.list(this.directory)))?.length ?? 0;
    for (let index = 0; index < Math.max(known, Math.min(this.cap, 256)); index++) {
      const holder = await this.leases.inspect(String(index));
      if (!holder || callOf(holder) !== call) continue;
      const slot = await this.try(String(index), call, (current) => callOf(current) === call);
      if (slot) return slot;
    }
    return undefined;
  }

  private async waitForSlot(call: string, signal: AbortSignal): Promise<Slot> {
    try {
      for (;;) {
        const freed = this.freed;
        const slot = await this.anyFree(call);
        if (slot) return slot;
        this.isFull = true;
        for (const tell of this.untold) tell();
        this.untold.clear();
        this.ticket.renew();
        if (freed === this.freed) await this.waitForFreeSlot(signal);
        signal.throwIfAborted();
      }
    } finally {
      this.isFull = false;
      this.ticket.drop();
    }
  }

  private async anyFree(call: string): Promise<Slot | undefined> {
    const ours = new Set([...this.held].filter((lease) => !lease.signal.aborted).map((lease) => lease.key));
    for (let index = this.ticket.reserved(); index < this.cap; index++) {
      if (ours.has(String(index))) continue;
      const slot = await this.try(String(index), call, (holder) => callOf(holder) === call || isVacant(holder));
      if (slot) return slot;
    }
    return undefined;
  }

  private async waitForFreeSlot(signal: AbortSignal): Promise<void> {
    this.wake = new AbortController();
    const stopListening = onAbort(signal, () => this.wake?.abort("woken"));
    await sleepUnlessAborted(systemClock, POLL_MS, { signal: this.wake.signal }).finally(stopListening);
  }

  private async try(key: string, call: string, replace: AcquireOptions["replace"]): Promise<Slot | undefined> {
    const attempt = await this.leases.tryAcquire(key, { meta: { call }, durable: false, replace });
    if (!attempt.acquired) return undefined;
    const { lease } = attempt;
    this.held.add(lease);
    const release = async (): Promise<void> => {
      this.held.delete(lease);
      await lease.release();
      this.freed++;
      this.wake?.abort("woken");
    };
    const leave = async (): Promise<void> => {
      if (await lease.isHeld()) {
        const isOurs = (holder: Holder): boolean => holder.token === lease.token;
        await this.leases.tryAcquire(key, { meta: { call, left: true }, durable: false, replace: isOurs });
      }
      await release();
    };
    return { release, leave };
  }
}
