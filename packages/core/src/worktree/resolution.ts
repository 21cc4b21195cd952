/** The versions of a file in conflict. `undefined`: there is no such file, or it is too large to read. */
export interface Versions {
  readonly base: Buffer | undefined;
  readonly theirs: Buffer | undefined;
  /** The workspace's, when the conflict arose and now. */
  readonly earlier: Buffer | undefined;
  readonly now: Buffer | undefined;
}

/** `merged`: it has all that the other side added. `rewritten`: the lines in conflict were worked on. */
export type Resolution = "merged" | "rewritten" | "open";

/** Without white space, so that reformatting is no decision. */
function linesOf(content: Buffer | undefined): Set<string> {
  const lines = content?.toString("latin1").split("\n") ?? [];
  return new Set(lines.map((line) => line.replace(/\s+/g, "")).filter(Boolean));
}

/** Whether what a file holds shows that a person has resolved its conflict. Merely going on with their own edit does not. */
export function resolutionOf({ base, theirs, earlier, now }: Versions): Resolution {
  if (!now || now.includes(0) || /^<{7} /m.test(now.toString("latin1"))) return "open";
  const [original, mine, present] = [linesOf(base), linesOf(earlier), linesOf(now)];
  const isPresent = (line: string): boolean => present.has(line);
  const added = [...linesOf(theirs)].filter((line) => !original.has(line) && !mine.has(line));
  if (added.length > 0 && added.every(isPresent)) return "merged";
  const isOwnEditIntact = [...mine].filter((line) => !original.has(line)).every(isPresent);
  return isOwnEditIntact && !added.some(isPresent) ? "open" : "rewritten";
}
