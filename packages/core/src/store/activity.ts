// What all of a project's processes are doing to its files, so that no step is blamed for another's change.
// The log is not synced: it is read only for a step that was witnessed, and a power cut leaves none of those.
import { appendFileSync, createReadStream, existsSync, statSync } from "node:fs";
import { createInterface } from "node:readline";
import { tryParseJson } from "@dogged/system";
import { processIdentitySchema } from "@dogged/system/schema";
import { z } from "zod";

/** Dogged itself turns the files of `before` into those of `after`. */
const writeSchema = z.object({
  type: z.literal("write"),
  id: z.string(),
  root: z.string(),
  before: z.string(),
  after: z.string(),
  /** For a repair: the position from which its step was at work. It brings back what was there then. */
  since: z.number().optional(),
});

/** A step that may write is at work. */
const workSchema = z.object({
  type: z.literal("work"),
  id: z.string(),
  root: z.string(),
  /** The attempt's directory, and for people its run and step. */
  attempt: z.string(),
  name: z.string(),
  /** The directory of its process, or else the process that it runs in. */
  process: z.union([z.string(), processIdentitySchema]),
  writes: z.array(z.string()).optional(),
  /** The same for all steps under the same protection. */
  protection: z.string().optional(),
});

const entrySchema = z.discriminatedUnion("type", [
  writeSchema,
  workSchema,
  z.object({ type: z.literal("end"), id: z.string() }),
]);

/** With the positions at which it began and ended. */
type Placed<Entry> = Entry & { readonly from: number; to?: number };
export type Write = Placed<z.infer<typeof writeSchema>>;
export type Work = Placed<z.infer<typeof workSchema>>;

/** The present end of the log. Whatever is added later lies at this position or after it. */
export const positionIn = (log: string): number => statSync(log, { throwIfNoEntry: false })?.size ?? 0;

export function logActivity(log: string, entry: z.infer<typeof entrySchema>): void {
  appendFileSync(log, `${JSON.stringify(entry)}\n`, { mode: 0o600 });
}

/** What began in `root` between the positions `start` and `to`, and had not ended at `from`. */
export async function activityIn(
  log: string,
  root: string,
  { start, from, to }: Readonly<Record<"start" | "from" | "to", number>>,
): Promise<(Write | Work)[]> {
  const found = new Map<string, Write | Work>();
  if (to <= start || !existsSync(log)) return [];
  let position = start;
  for await (const line of createInterface({ input: createReadStream(log, { start, end: to - 1 }) })) {
    // A line that a power cut tore is passed over.
    const entry = entrySchema.safeParse(tryParseJson(line)).data;
    const begun = entry && found.get(entry.id);
    if (entry?.type !== "end") {
      if (entry?.root === root) found.set(entry.id, { ...entry, from: position });
    } else if (position < from) found.delete(entry.id);
    else if (begun) begun.to ??= position;
    position += Buffer.byteLength(line) + 1;
  }
  return [...found.values()];
}
