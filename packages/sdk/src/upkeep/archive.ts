import { z } from "zod";

/** An archive is gzipped JSON Lines: a manifest, then each run's events and files, then an end mark. */
export const ARCHIVE_FORMAT = 1;
export const LARGEST_ARCHIVE = 256 * 1024 * 1024;
export const LARGEST_LINE = 64 * 1024 * 1024;
export const MOST_LINES = 1_000_000;

/** Stands for the folder of runs, which differs from machine to machine. */
export const RUNS_FOLDER = "$DOGGED_RUNS";

/** An imported run has no process directories, so its `logs` are kept as they were shown. */
export const LOGS_FILE = "logs.jsonl";

export const manifestSchema = z.object({ archive: z.literal("dogged-run"), format: z.number(), id: z.string() });

export const archiveLineSchema = z.union([
  z.object({ run: z.string(), event: z.looseObject({ at: z.number(), type: z.string() }) }),
  z.object({ run: z.string(), file: z.string(), text: z.string() }),
  z.object({ end: z.literal(true) }),
]);
export type ArchiveLine = z.infer<typeof archiveLineSchema> | z.infer<typeof manifestSchema>;

/** Replaces a path in JSON text. */
export function replacePath(json: string, from: string, to: string): string {
  const inJson = (path: string): string => JSON.stringify(path).slice(1, -1);
  return json.replaceAll(inJson(from), () => inJson(to));
}
