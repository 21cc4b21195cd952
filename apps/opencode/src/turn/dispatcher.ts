import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { listTickets, mailboxOf, readTicket, type SessionTicket, ticketPath } from "@dogged/agents";
import { topRunId } from "@dogged/core";
import { messageOf } from "@dogged/errors";
import { openLeases } from "@dogged/locks-and-leases";
import type { Dogged } from "@dogged/sdk";
import { ignoring, livenessOf } from "@dogged/system";
import type { ChatLeases } from "../chat/leases.js";
import { type TurnContext, TurnRunner } from "./turn-runner.js";
import { assign } from "./worker-session.js";

/**
 * Every turn that this process runs. OpenCode loads the plugin once for each folder, and a worker's events and
 * tool calls go to the copy for the worker's folder, which need not be the one that runs it.
 */
export const runningTurns: Set<TurnRunner> = new Set();

/** Proving a process alive can cost a `ps`. */
const LIVENESS_MS = 1000;

export interface Dispatcher {
  sweep(): Promise<void>;
  close(): Promise<void>;
}

/** Gives each ticket in a project's mailbox to a turn runner, in exactly one process. */
export function createDispatcher({ runtime }: Dogged, chatLeases: ChatLeases, context: TurnContext): Dispatcher {
  const { clock, timing, warn } = context;
  const mailbox = mailboxOf(runtime.host.project);
  const own = new Map<string, { runner: TurnRunner; done: Promise<void> }>();
  /** When a ticket that could not be taken is due for another try. */
  const retryAt = new Map<string, number>();
  let provenAt = 0;

  async function sweep(): Promise<void> {
    const posted = listTickets(mailbox);
    const prove = clock.now() - provenAt >= LIVENESS_MS;
    if (prove) provenAt = clock.now();
    for (const [id, { runner }] of own) {
      if (!posted.includes(id) || (prove && isOrphan(runner.assignment.ticket))) runner.withdraw();
    }
    for (const [id, at] of retryAt) if (at <= clock.now()) retryAt.delete(id);
    for (const id of posted.filter((id) => !own.has(id) && !retryAt.has(id))) {
      await take(id).catch((error: unknown) => {
        retryAt.set(id, clock.now() + timing.reconcileEvery);
        warn(`The prompt in ${ticketPath(mailbox, id)} cannot be taken up: ${messageOf(error)}`);
      });
    }
  }

  async function close(): Promise<void> {
    for (const { runner } of own.values()) runner.leave();
    await Promise.all([...own.values()].map(({ done }) => done));
  }

  async function take(id: string): Promise<void> {
    const ticket = readTicket(mailbox, id);
    if (!ticket) return;
    const discard = (): void => rmSync(ticketPath(mailbox, id), { force: true });
    if (!existsSync(ticket.directory)) return discard();
    // A session that is being stopped may still write.
    if ([...runningTurns].some((other) => other.withdrawn && other.assignment.ticket.run === ticket.run)) return;
    const run = await runtime.status(topRunId(ticket.run)).catch(ignoring("unknown-run"));
    if (!run) return discard();
    const assignment = assign(ticket, run);
    const isOurs = !assignment.chat || (await chatLeases.take(assignment.chat.sessionID));
    const leases = openLeases(join(ticket.directory, "attendance"));
    const attempt = isOurs ? await leases.tryAcquire("turn", { replace: "dead", durable: false }) : undefined;
    if (!attempt?.acquired) return void retryAt.set(id, clock.now() + Math.min(LIVENESS_MS, timing.reconcileEvery));
    const runner = new TurnRunner(assignment, context);
    if (isOrphan(ticket)) runner.withdraw();
    runningTurns.add(runner);
    const done = runner
      .run()
      .then(() => (isOrphan(ticket) ? discard() : undefined))
      .finally(() => {
        runningTurns.delete(runner);
        own.delete(id);
        retryAt.set(id, clock.now() + LIVENESS_MS);
        return attempt.lease.release();
      })
      .catch((error: unknown) => warn(`Run ${run.id}: its turn was let go. ${messageOf(error)}`));
    own.set(id, { runner, done });
  }

  return { sweep, close };
}

function isOrphan({ bridge }: SessionTicket): boolean {
  return livenessOf(bridge) === "dead";
}
