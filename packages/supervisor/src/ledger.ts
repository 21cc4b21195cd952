import { statSync } from "node:fs";
import { DoggedError } from "@dogged/errors";
import { readJsonLines } from "@dogged/system";
import { processIdentitySchema } from "@dogged/system/schema";
import { z } from "zod";
import { ledgerPath, stopPath } from "./paths.js";

const FORMAT = 1;

const resultSchema = z.object({
  /** `lost`: the keeper died before it recorded a result. */
  outcome: z.enum(["exited", "timeout", "stopped", "lost", "not-started"]),
  exitCode: z.number().nullable(),
  signal: z.string().nullable(),
  /** Why the process was not started, or which descendants could not be signalled. */
  error: z.string().optional(),
  /** The abort reason, if the outcome is `stopped` and the reason was a string. */
  stopReason: z.string().optional(),
  /** Milliseconds since the Unix epoch. */
  startedAt: z.number(),
  /** No process of the tree ran after this. */
  endedAt: z.number(),
  /** The time between the two, without sleep, suspension or a change of the clock. */
  workedMs: z.number().optional(),
});
export type ProcessResult = Readonly<z.infer<typeof resultSchema>>;
export type ProcessOutcome = ProcessResult["outcome"];

const pid = z.number().int().min(1);
const processId = z.object({ pid, start: z.string() });
const header = z.object({
  type: z.literal("claim"),
  format: z.number(),
  keeper: processIdentitySchema,
  graceMs: z.number(),
  at: z.number(),
});
const started = z.object({ type: z.literal("started"), root: processId, forks: z.number().optional() });
const seen = z.object({ type: z.literal("seen"), processes: z.array(processId) });
const ended = z.object({
  type: z.literal("ended"),
  /** A `followed` record is to come. */
  followUp: z.boolean().optional(),
  result: resultSchema,
});
const followed = z.object({ type: z.literal("followed") });
const record = z.discriminatedUnion("type", [header, started, seen, ended, followed]);
const stopRequest = z.object({ reason: z.string().optional() });

export type LedgerRecord = z.infer<typeof record>;

export interface Ledger {
  readonly bytes: number;
  /** Absent if the directory was voided, or if a power cut took the record. */
  header?: z.infer<typeof header>;
  started?: z.infer<typeof started>;
  readonly seen: z.infer<typeof processId>[];
  result?: ProcessResult;
  awaitsFollowUp?: boolean | undefined;
}

function withStopReason(directory: string, result: ProcessResult): ProcessResult {
  const [request] = result.outcome === "stopped" ? readJsonLines(stopPath(directory)) : [];
  const stopReason = request === undefined ? undefined : stopRequest.safeParse(request).data?.reason;
  return stopReason === undefined ? result : { ...result, stopReason };
}

/** What is recorded in a directory, or `undefined` if it is unused. `previous` is reused if nothing was added. */
export function readLedger(directory: string, previous?: Ledger): Ledger | undefined {
  const path = ledgerPath(directory);
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) return undefined;
  if (stats.size === previous?.bytes) return previous;

  const ledger: Ledger = { bytes: stats.size, seen: [] };
  // A record that is torn, or still being written, does not count.
  for (const json of readJsonLines(path)) {
    const { data, error } = record.safeParse(json);
    if (!data || (data.type === "claim" && data.format !== FORMAT)) {
      throw new DoggedError("unreadable-process-record", `${path} holds a record in an unknown format.`, {
        hint: "Use the version of the program that wrote it.",
        cause: error,
      });
    }
    if (data.type === "claim") ledger.header ??= data;
    else if (data.type === "started") ledger.started ??= data;
    else if (data.type === "seen") ledger.seen.push(...data.processes);
    else if (data.type === "followed") ledger.awaitsFollowUp = false;
    else if (!ledger.result) {
      ledger.result = withStopReason(directory, data.result);
      ledger.awaitsFollowUp = data.followUp;
    }
  }
  return ledger;
}
