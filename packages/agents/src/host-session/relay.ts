import { rmSync } from "node:fs";
import { followLines } from "@dogged/supervisor";
import {
  type Clock,
  currentProcess,
  livenessOf,
  makeDirectory,
  type ProcessIdentity,
  sleepUnlessAborted,
  tryParseJson,
  writeDurably,
} from "@dogged/system";
import { z } from "zod";
import { recordSchema, recordsPath, type SessionRecord } from "./records.js";
import { ticketPath, ticketSchema } from "./ticket.js";

export const relayJobSchema = z.object({
  mailbox: z.string(),
  ticket: ticketSchema.omit({ bridge: true }),
  /** When the keeper would end the bridge, counted from its start. */
  timeoutMs: z.number(),
});
export type RelayJob = z.infer<typeof relayJobSchema>;

export interface RelayOptions {
  readonly clock: Clock;
  readonly startedAt: number;
  /** Aborting withdraws the ticket. */
  readonly signal: AbortSignal;
  print(record: SessionRecord): void;
}

const TICK_MS = 1000;
/** How long the host has to stop its session: a little less than the keeper leaves between SIGTERM and SIGKILL. */
const STOP_MS = 2700;
const WAITING = "Waiting for OpenCode: open it in this project, with the Dogged plugin";
const RELEASED = "OpenCode was away for part of this attempt's time";

/** Posts a ticket, and prints what the host records for it until the turn has ended. */
export async function relay({ mailbox, ticket, timeoutMs }: RelayJob, options: RelayOptions): Promise<void> {
  const { clock, startedAt, signal, print } = options;
  const path = ticketPath(mailbox, ticket.messageId);
  const over = new AbortController();
  let plugin: ProcessIdentity | undefined;
  let releasing = false;
  const isAway = (): boolean => plugin === undefined || livenessOf(plugin) === "dead";
  const sleep = (ms: number, cut: AbortSignal): Promise<void> => sleepUnlessAborted(clock, ms, { signal: cut });

  async function follow(): Promise<void> {
    for await (const line of followLines(recordsPath(ticket), { signal: over.signal })) {
      const record = line && recordSchema.safeParse(tryParseJson(line)).data;
      if (!record) continue;
      if (record.type === "attended") plugin = record.by;
      if (record.type === "away") plugin = undefined;
      print(record);
      if (record.type === "ended") return;
    }
  }

  /** A turn that lost time to the host's absence is released just before the keeper would count it as too slow. */
  async function watch(): Promise<void> {
    const releaseAt = startedAt + timeoutMs - Math.min(10_000, timeoutMs / 4);
    const tick = Math.min(TICK_MS, timeoutMs / 20);
    const cut = AbortSignal.any([signal, over.signal]);
    for (let awayMs = 0, awayTicks = 0; !releasing; ) {
      await sleep(tick, cut);
      if (cut.aborted) break;
      awayTicks = isAway() ? awayTicks + 1 : 0;
      if (awayTicks > 0) awayMs += tick;
      if (awayTicks > 0) print(awayTicks === 3 ? { type: "notice", text: WAITING } : { type: "alive" });
      releasing = clock.now() >= releaseAt && (awayTicks > 0 || awayMs >= timeoutMs / 10);
    }
    rmSync(path, { force: true });
    if (!isAway()) await sleep(Math.min(STOP_MS, releasing ? timeoutMs / 8 : Infinity), over.signal);
  }

  await makeDirectory(mailbox);
  await writeDurably(path, JSON.stringify({ ...ticket, bridge: currentProcess() }));
  await Promise.all([follow(), watch()].map((work) => work.finally(() => over.abort())));
  if (releasing) print({ type: "ended", ending: { how: "released", message: RELEASED } });
}
