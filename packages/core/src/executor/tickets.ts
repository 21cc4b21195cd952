import { randomUUID } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { systemClock } from "@dogged/system";

/** A waiter renews its ticket at each look. One that is dead or suspended holds the others up for this long. */
const TICKET_TTL_MS = 2000;

/**
 * A place in the line of processes that wait for a slot. Without it, a process with a backlog would always take back
 * the slot that it has just freed. Tickets only decide who tries first; the leases keep the cap.
 */
export class Ticket {
  private name: string | undefined;

  constructor(
    private readonly directory: string,
    private readonly cap: number,
  ) {}

  /** How many of the lowest slots are left to those ahead, who may have a smaller cap than ours. */
  reserved(): number {
    let reserved = 0;
    for (const name of existsSync(this.directory) ? readdirSync(this.directory) : []) {
      const cap = /^\d+-[\da-f-]+\.(\d+)$/.exec(name)?.[1];
      if (cap === undefined || (this.name !== undefined && name >= this.name)) continue;
      const path = join(this.directory, name);
      const renewedAt = statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
      if (Math.abs(systemClock.now() - renewedAt) > TICKET_TTL_MS) rmSync(path, { force: true });
      else reserved = Math.max(reserved, Number(cap));
    }
    return reserved;
  }

  /** Joins the line, or stays in it. */
  renew(): void {
    this.name ??= `${systemClock.now()}-${randomUUID()}.${this.cap}`;
    mkdirSync(this.directory, { recursive: true, mode: 0o700 });
    writeFileSync(join(this.directory, this.name), "\n", { mode: 0o600 });
  }

  drop(): void {
    if (this.name !== undefined) rmSync(join(this.directory, this.name), { force: true });
    this.name = undefined;
  }
}
