import { appendRecord, readRecords, type SessionRecord, type SessionTicket } from "@dogged/agents";
import { clip } from "@dogged/core";
import { ifPresent } from "@dogged/system";
import type { Message, Part } from "../host/shapes.js";
import { isOpenCall, type Thread } from "./thread.js";

/** Only the start of a call's arguments is ever shown. */
function shortened(input: Record<string, unknown> = {}): Record<string, string> {
  const texts = Object.entries(input).flatMap(([name, value]) => (typeof value === "string" ? [[name, value]] : []));
  return Object.fromEntries(texts.map(([name, value = ""]) => [name, clip(value, 2000)]));
}

function partRecords(part: Part, over: boolean): SessionRecord[] {
  const { id, type, text, time, tool = "tool", state } = part;
  if (type === "text") return text && (over || time?.end !== undefined) ? [{ type: "text", id, text }] : [];
  if (type !== "tool" || state?.status === "pending") return [];
  const started: SessionRecord = { type: "tool-started", id, name: tool, input: shortened(state?.input) };
  if (isOpenCall(part) && !over) return [started];
  return [started, { type: "tool-finished", id, ok: state?.status === "completed" }];
}

function replyRecords({ info, parts }: Message, isLatest: boolean): SessionRecord[] {
  const { id, time, tokens, cost } = info;
  const records: SessionRecord[] =
    info.summary === true
      ? [{ type: "notice", id, text: "Compacted the conversation" }]
      : parts.flatMap((part) => partRecords(part, time.completed !== undefined || !isLatest));
  if (time.completed === undefined || !tokens) return records;
  return [...records, { type: "reply", id, usage: { ...tokens, cost } }];
}

const keyOf = (record: SessionRecord): string | undefined =>
  "id" in record && record.id !== undefined ? `${record.type} ${record.id}` : undefined;

/** The records of one ticket. Nothing is recorded twice, also across restarts, so no token is counted twice. */
export class Transcript {
  readonly #ticket: SessionTicket;
  readonly #written: Set<string | undefined>;
  session: string | undefined;
  ended: boolean;

  constructor(ticket: SessionTicket) {
    const records = readRecords(ticket);
    this.#ticket = ticket;
    this.#written = new Set(records.map(keyOf));
    this.session = records.findLast((record) => record.type === "session")?.id ?? ticket.session;
    this.ended = records.some(({ type }) => type === "ended");
  }

  add(record: SessionRecord): void {
    const key = keyOf(record);
    if (key !== undefined && this.#written.has(key)) return;
    // The session of a run that has been cleared must still be stopped.
    ifPresent(() => appendRecord(this.#ticket, record));
    this.#written.add(key);
    if (record.type === "session") this.session = record.id;
    if (record.type === "ended") this.ended = true;
  }

  follow({ replies }: Thread, ofSubagents: readonly Message[]): void {
    for (const { id, time, tokens, cost } of ofSubagents.map(({ info }) => info))
      if (time.completed !== undefined && tokens) this.add({ type: "spent", id, usage: { ...tokens, cost } });
    for (const record of replies.flatMap((reply) => replyRecords(reply, reply === replies.at(-1)))) this.add(record);
  }
}
