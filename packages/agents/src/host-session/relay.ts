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

export const relayJobSchema = z.object({ mailbox: z.string(), ticket: ticketSchema.omit({ bridge: true }) });
export type RelayJob = z.infer<typeof relayJobSchema>;

export interface RelayOptions {
  readonly clock: Clock;
  /** Aborting withdraws the ticket. */
  readonly signal: AbortSignal;
  print(record: SessionRecord): void;
}

const TICK_MS = 1000;
/** How long the host has to stop its session: a little less than the keeper leaves between SIGTERM and SIGKILL. */
const STOP_MS = 2700;
const WAITING = "Waiting for OpenCode: open it in this project, with the Dogged plugin";

/** Posts a ticket, and prints what the host records for it until the turn has ended. */
export async function relay({ mailbox, ticket }: RelayJob, options: RelayOptions): Promise<void> {
  const { clock, signal, print } = options;
  const path = ticketPath(mailbox, ticket.messageId);
  const over = new AbortController();
  let plugin: ProcessIdentity | undefined;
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

  async function watch(): Promise<void> {
    const cut = AbortSignal.any([signal, over.signal]);
    for (let awayTicks = 0; ; ) {
      await sleep(TICK_MS, cut);
      if (cut.aborted) break;
      awayTicks = isAway() ? awayTicks + 1 : 0;
      if (awayTicks > 0) print({ type: "waited", ms: TICK_MS });
      if (awayTicks === 3) print({ type: "notice", text: WAITING });
    }
    rmSync(path, { force: true });
    if (!isAway()) await sleep(STOP_MS, over.signal);
  }

  await makeDirectory(mailbox);
  await writeDurably(path, JSON.stringify({ ...ticket, bridge: currentProcess() }));
  await Promise.all([follow(), watch()].map((work) => work.finally(() => over.abort())));
}
