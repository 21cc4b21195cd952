import { join } from "node:path";
import { hasCode } from "@dogged/errors";
import { livenessOf, systemClock, unlessMissing } from "@dogged/system";
import { processIdentitySchema } from "@dogged/system/schema";
import * as z from "zod";
import { leaseCorrupt } from "./errors.js";
import { type Baton, findRecord, isAbandoned, mayHaveLostRecord, parseBaton, REMOVED } from "./names.js";
import type { Holder, KeyFolder } from "./types.js";

export const recordSchema = z.object({
  key: z.string(),
  owner: processIdentitySchema,
  ttlMs: z.number().positive(),
  meta: z.unknown().optional(),
  identity: z.string().optional(),
});

export type LeaseRecord = z.infer<typeof recordSchema>;

export interface Reading {
  readonly baton: Baton;
  readonly holder?: Holder;
}

interface Problem {
  readonly problem: string;
  readonly cause?: unknown;
}

const NO_BATON = "it has no baton";

// A listing can catch a rename half way, so only a problem that stays the same is damage.
// These are real pauses: they give another process the time to finish a system call.
const SECOND_LOOKS_MS = [0, 0, 1, 4, 16];

async function readHolder(folder: KeyFolder, baton: Baton, token: string): Promise<Reading | Problem> {
  const path = join(folder.path, baton.name);
  // The time comes first: a reader that is suspended half way must not blame the holder for the gap.
  const now = folder.clock.now();
  const found = findRecord(baton, (await unlessMissing(folder.disk.list(path))) ?? []);
  const bytes = found && (await unlessMissing(folder.disk.readFile(join(path, found.name))));
  if (!found || !bytes) return { problem: `the record ${found?.name ?? `of ${baton.name}`} is missing` };
  let record: LeaseRecord;
  try {
    record = recordSchema.parse(JSON.parse(new TextDecoder().decode(bytes)));
  } catch (cause) {
    return { problem: `${found.name} is not a lease record in UTF-8 JSON`, cause };
  }
  const { owner, meta, identity, ttlMs } = record;
  const overdueMs = now - found.beatAt > ttlMs ? now - found.beatAt : undefined;
  const dead = isAbandoned(baton) || livenessOf(owner, "self", overdueMs) === "dead";
  const state = dead ? "dead" : overdueMs === undefined ? "live" : "expired";
  const binding = identity === undefined ? {} : { identity };
  return { baton, holder: { epoch: baton.epoch, token, owner, meta, ...binding, state } };
}

async function look(folder: KeyFolder): Promise<Reading | Problem | undefined> {
  let entries: string[];
  try {
    entries = await folder.disk.list(folder.path);
  } catch (error) {
    if (hasCode(error, "ENOENT")) return undefined;
    if (hasCode(error, "ENOTDIR")) return { problem: "a file stands where a directory belongs", cause: error };
    throw error;
  }
  const batons = entries.flatMap((name) => parseBaton(name) ?? []);
  const [baton] = batons;
  if (!baton) return { problem: NO_BATON };
  if (batons.length > 1) return { problem: `it has several batons (${batons.map(({ name }) => name).join(", ")})` };
  if (baton.token === undefined) {
    const entry = await folder.disk.stat(join(folder.path, baton.name));
    return entry?.kind === "directory" ? { baton } : { problem: `${baton.name} is not a directory` };
  }
  const reading = await readHolder(folder, baton, baton.token);
  return "problem" in reading && mayHaveLostRecord(baton) ? { baton } : reading;
}

/** The baton of a key and its holder, or `undefined` if the key was never used or has been removed. Throws `lease-corrupt`. */
export async function readBaton(folder: KeyFolder): Promise<Reading | undefined> {
  for (let last = "", repeats = 0; ; ) {
    const seen = await look(folder);
    if (!seen || "baton" in seen) return seen;
    repeats = seen.problem === last ? repeats + 1 : 0;
    last = seen.problem;
    const pause = SECOND_LOOKS_MS[repeats];
    if (pause === undefined && seen.problem === NO_BATON && (await folder.disk.stat(folder.path + REMOVED)))
      return undefined;
    if (pause === undefined) throw leaseCorrupt(folder, seen.problem, seen.cause);
    if (pause > 0) await systemClock.sleep(pause);
  }
}
