import { join } from "node:path";
import { usageSchema } from "@dogged/core";
import { appendJsonLine, readJsonLines } from "@dogged/system";
import { processIdentitySchema } from "@dogged/system/schema";
import { z } from "zod";
import type { SessionTicket } from "./ticket.js";

const endingSchema = z.discriminatedUnion("how", [
  z.object({ how: z.literal("answered"), text: z.string(), reason: z.string() }),
  /** The host's or the provider's own words. */
  z.object({ how: z.literal("failed"), message: z.string(), status: z.number().optional() }),
  /** A permission was refused, and the session stopped at that. */
  z.object({ how: z.literal("refused"), message: z.string() }),
  z.object({ how: z.literal("undelivered"), message: z.string() }),
  /** Given up through no fault of the agent's. */
  z.object({ how: z.literal("released"), message: z.string() }),
]);
export type SessionEnding = z.infer<typeof endingSchema>;

/** What the host's plugin tells the bridge. A record with an `id` is written once for each type. */
export const recordSchema = z.discriminatedUnion("type", [
  /** This process looks after the ticket, until it dies or is `away`. */
  z.object({ type: z.literal("attended"), by: processIdentitySchema }),
  z.object({ type: z.literal("away") }),
  z.object({ type: z.literal("alive") }),
  /** The bridge's own record: it has waited this long for a host. */
  z.object({ type: z.literal("waited"), ms: z.number() }),
  z.object({ type: z.literal("session"), id: z.string() }),
  z.object({ type: z.literal("notice"), id: z.string().optional(), text: z.string() }),
  z.object({ type: z.literal("text"), id: z.string(), text: z.string() }),
  z.object({ type: z.literal("tool-started"), id: z.string(), name: z.string(), input: z.unknown() }),
  z.object({ type: z.literal("tool-finished"), id: z.string(), ok: z.boolean() }),
  z.object({ type: z.literal("reply"), id: z.string(), usage: usageSchema }),
  /** A reply of a subagent's, which is no turn of the worker's model. */
  z.object({ type: z.literal("spent"), id: z.string(), usage: usageSchema }),
  z.object({ type: z.literal("ended"), ending: endingSchema }),
]);
export type SessionRecord = z.infer<typeof recordSchema>;

type Place = Pick<SessionTicket, "directory">;

export function recordsPath({ directory }: Place): string {
  return join(directory, "records.jsonl");
}

export function appendRecord(ticket: Place, record: SessionRecord): void {
  appendJsonLine(recordsPath(ticket), record);
}

export function readRecords(ticket: Place): SessionRecord[] {
  return readJsonLines(recordsPath(ticket)).flatMap((json) => recordSchema.safeParse(json).data ?? []);
}
