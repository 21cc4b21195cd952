import type { ConflictingLines } from "@dogged/workspace";

/** A file in conflict. `undefined`: there is no such file, or it is too large to read. */
export interface Versions {
  readonly base: Buffer | undefined;
  readonly theirs: Buffer | undefined;
  /** The workspace's present one. */
  readonly now: Buffer | undefined;
  /** The places that were in conflict when it arose. */
  readonly places: readonly ConflictingLines[];
}

/** `merged`: it has all of the other side's change. `decided`: each place in conflict has been worked on. */
export type Resolution = "merged" | "decided" | "open";

/** Without white space, so that reformatting is no decision. */
const linesOf = (text: string): string[] =>
  text
    .split("\n")
    .map((line) => line.replace(/\s+/g, ""))
    .filter(Boolean);

function countsOf(content: Buffer | undefined): (line: string) => number {
  const counts = new Map<string, number>();
  for (const line of linesOf(content?.toString("latin1") ?? "")) counts.set(line, (counts.get(line) ?? 0) + 1);
  return (line) => counts.get(line) ?? 0;
}

/** Whether what a file holds shows that a person has resolved its conflict. Merely going on with their own edit does not. */
export function resolutionOf({ base, theirs, now, places }: Versions): Resolution {
  if (!now || !theirs || places.length === 0 || /^<{7} /m.test(now.toString("latin1"))) return "open";
  const [inBase, inTheirs, inNow] = [countsOf(base), countsOf(theirs), countsOf(now)];
  const isTakenOver = (line: string): boolean => {
    const change = inTheirs(line) - inBase(line);
    return change > 0 ? inNow(line) >= inTheirs(line) : change === 0 || inNow(line) <= inTheirs(line);
  };
  const isDecided = (place: ConflictingLines): boolean => {
    const [mine, others] = [linesOf(place.ours), linesOf(place.theirs)];
    const added = others.filter((line) => !mine.includes(line) && inTheirs(line) > inBase(line));
    return mine.some((line) => inNow(line) === 0) || (added.length > 0 && added.every(isTakenOver));
  };
  if (!places.every(isDecided)) return "open";
  return linesOf(`${base?.toString("latin1") ?? ""}\n${theirs.toString("latin1")}`).every(isTakenOver)
    ? "merged"
    : "decided";
}
