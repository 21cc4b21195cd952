import { PROGRAM } from "@dogged/errors";
import type { GrowthListener } from "@dogged/workspace";

/** From so much content that is not yet packed, the user is told. */
export const NOTABLE_GROWTH_BYTES = 100e6;

export const megabytes = (bytes: number): string => `${Math.round(bytes / 1e6).toLocaleString("en")} MB`;

/** Warns when a run has added much to the snapshot store, and again each time that it has added five times as much. */
export function growthWarner(runId: string, warn: (message: string) => void): GrowthListener {
  const byPath = new Map<string, number>();
  let total = 0;
  let warnAt = NOTABLE_GROWTH_BYTES;
  return (path, bytes) => {
    byPath.set(path, (byPath.get(path) ?? 0) + bytes);
    total += bytes;
    if (total < warnAt) return;
    warnAt = total * 5;
    const [largest, itsBytes] = [...byPath].reduce((most, entry) => (entry[1] > most[1] ? entry : most));
    warn(
      `The snapshot store is growing fast. Run ${runId} has added ${megabytes(total)} of changed files to it, ` +
        `${megabytes(itsBytes)} of that as copies of ${largest}. \`${PROGRAM} gc\` packs the copies, and loses none. ` +
        "Later runs do not copy a file that git ignores.",
    );
  };
}
