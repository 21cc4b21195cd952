import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { listTickets, mailboxOf, readTicket, type SessionTicket, ticketPath } from "@dogged/agents";
import { topRunId } from "@dogged/core";
import { hasCode, messageOf } from "@dogged/errors";
import { openLeases } from "@dogged/locks-and-leases";
import type { Dogged } from "@dogged/sdk";
import { livenessOf } from "@dogged/system";
import type { Seats } from "../chat/seats.js";
import { type TurnContext, TurnRunner } from "./turn-runner.js";
import { assign } from "./worker-session.js";

/**
 * Every turn that this process runs. OpenCode loads the plugin once for each folder, and a worker's events and
 * tool calls go to the copy for the worker's folder, which need not be the one that runs it.
 */
export const runningTurns: Set<TurnRunner> = new Set();

/** Proving a process alive can cost a `ps`. */
const LIVENESS_MS = 1000;

/** Gives each ticket in a project's mailbox to a turn runner, in exactly one process. */
export class Dispatcher {
  readonly #dogged: Dogged;
  readonly #seats: Seats;
  readonly #context: TurnContext;
  readonly #mailbox: string;
  readonly #own = new Map<string, { runner: TurnRunner; done: Promise<void> }>();
  /** When a ticket that could not be taken is due for another try. */
  readonly #retryAt = new Map<string, number>();
  #provenAt = 0;

  constructor(dogged: Dogged, seats: Seats, context: TurnContext) {
    this.#dogged = dogged;
    this.#seats = seats;
    this.#context = context;
    this.#mailbox = mailboxOf(dogged.runtime.host.project);
  }

  async sweep(): Promise<void> {
    const { clock, timing, warn } = this.#context;
    const posted = listTickets(this.#mailbox);
    const prove = clock.now() - this.#provenAt >= LIVENESS_MS;
    if (prove) this.#provenAt = clock.now();
    for (const [id, { runner }] of this.#own) {
      if (!posted.includes(id) || (prove && isOrphan(runner.assignment.ticket))) runner.withdraw();
    }
    for (const [id, at] of this.#retryAt) if (at <= clock.now()) this.#retryAt.delete(id);
    for (const id of posted.filter((id) => !this.#own.has(id) && !this.#retryAt.has(id))) {
      await this.#take(id).catch((error: unknown) => {
        this.#retryAt.set(id, clock.now() + timing.reconcileEvery);
        warn(`The prompt in ${ticketPath(this.#mailbox, id)} cannot be taken up: ${messageOf(error)}`);
      });
    }
  }

  async close(): Promise<void> {
    for (const { runner } of this.#own.values()) runner.leave();
    await Promise.all([...this.#own.values()].map(({ done }) => done));
  }

  async #take(id: string): Promise<void> {
    const { clock, timing, warn } = this.#context;
    const ticket = readTicket(this.#mailbox, id);
    if (!ticket) return;
    const discard = (): void => rmSync(ticketPath(this.#mailbox, id), { force: true });
    if (!existsSync(ticket.directory)) return discard();
    // A session that is being stopped may still write.
    if ([...runningTurns].some((other) => other.withdrawn && other.assignment.ticket.run === ticket.run)) return;
    const run = await this.#dogged.runtime.status(topRunId(ticket.run)).catch((error: unknown) => {
      if (!hasCode(error, "unknown-run")) throw error;
    });
    if (!run) return discard();
    const assignment = assign(ticket, run);
    const isOurs = !assignment.chat || (await this.#seats.take(assignment.chat.sessionID));
    const leases = openLeases(join(ticket.directory, "attendance"));
    const attempt = isOurs ? await leases.tryAcquire("turn", { replace: "dead", durable: false }) : undefined;
    if (!attempt?.acquired)
      return void this.#retryAt.set(id, clock.now() + Math.min(LIVENESS_MS, timing.reconcileEvery));
    const runner = new TurnRunner(assignment, this.#context);
    if (isOrphan(ticket)) runner.withdraw();
    runningTurns.add(runner);
    const done = runner
      .run()
      .then(() => (isOrphan(ticket) ? discard() : undefined))
      .finally(() => {
        runningTurns.delete(runner);
        this.#own.delete(id);
        this.#retryAt.set(id, clock.now() + LIVENESS_MS);
        return attempt.lease.release();
      })
      .catch((error: unknown) => warn(`Run ${run.id}: its turn was let go. ${messageOf(error)}`));
    this.#own.set(id, { runner, done });
  }
}

function isOrphan({ bridge }: SessionTicket): boolean {
  return livenessOf(bridge) === "dead";
}
