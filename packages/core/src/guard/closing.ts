// The snapshot that is taken as a step's process ends: by its runner, or for the keeper if the runner is gone.
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { hasCode } from "@dogged/errors";
import { systemClock } from "@dogged/system";
import type { Snapshots } from "@dogged/workspace";
import { z } from "zod";
import { logActivity, positionIn } from "../store/activity.js";
import { readRecord } from "../store/json-files.js";

/** The files at one time, and the position in the activity log. */
export const momentSchema = z.object({ tree: z.string(), position: z.number(), at: z.number() });

/** `late`: nobody saw the process end, so anyone may have changed the files since. */
const closingSchema = momentSchema.extend({ late: z.boolean().optional() });
export type Closing = z.infer<typeof closingSchema>;

export const CLOSING_FILE = "closing.json";

/** Where a closing snapshot is recorded, and the entry of the activity log that it ends. */
export const closingPlaceSchema = z.object({ file: z.string(), log: z.string(), work: z.string().optional() });
export type ClosingPlace = z.infer<typeof closingPlaceSchema>;

/** The file is not synced. One that is torn or lost makes the author unknown, which undoes nothing. */
export const readClosing = (file: string): Closing | undefined => readRecord(file, closingSchema);

/** Takes the snapshot and records it, unless someone has done so first. Gives the one that is on record. */
export async function recordClosing(
  snapshots: Snapshots,
  { file, log, work }: ClosingPlace,
  late?: true,
): Promise<Closing> {
  const { tree } = await snapshots.take();
  const closing: Closing = { tree, position: positionIn(log), at: systemClock.now(), late };
  if (work !== undefined) logActivity(log, { type: "end", id: work });
  mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
  try {
    writeFileSync(file, JSON.stringify(closing), { mode: 0o600, flag: "wx" });
    return closing;
  } catch (error) {
    if (!hasCode(error, "EEXIST")) throw error;
    return readClosing(file) ?? closing;
  }
}
