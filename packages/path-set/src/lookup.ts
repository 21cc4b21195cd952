import { matchPath, nameMatcher, type Segment } from "./match.js";
import { alternativesOf, bodyOf, hasWildcard, isPositive } from "./normalize.js";

interface Entry {
  /** Of its pattern in the list. */
  readonly place: number;
  readonly positive: boolean;
  readonly segments: readonly Segment[];
}

/** A match covers everything below it, so a final `**` only has to say that a wildcard before it is a folder. */
function segmentsOf(pattern: string): string[] {
  const segments = bodyOf(pattern).split("/");
  if (segments.at(-1) !== "**") return segments;
  return hasWildcard(segments.at(-2) ?? "") ? segments.with(-1, "*") : segments.slice(0, -1);
}

/**
 * Gives a function that lists the places of the patterns that match a path, in no order and perhaps repeated.
 * With `orBelow`, positive patterns that could match below it count too. `patterns` must be normalised.
 */
export function patternLookup(patterns: readonly string[]): (path: string, orBelow?: boolean) => number[] {
  // A path is tried only against the patterns whose text before the first wildcard it begins with.
  const byStart = new Map<string, Entry[]>();
  const compiled = new Map<string, Segment>();
  const compile = (segment: string): Segment => {
    if (segment === "**" || !hasWildcard(segment)) return segment;
    if (!compiled.has(segment)) compiled.set(segment, nameMatcher(segment));
    return compiled.get(segment) as Segment;
  };
  for (const [place, pattern] of patterns.entries()) {
    for (const segments of alternativesOf(pattern).map(segmentsOf)) {
      const start = segments.join("/").replace(/[*?].*/s, "");
      const entry = { place, positive: isPositive(pattern), segments: segments.map(compile) };
      if (!byStart.get(start)?.push(entry)) byStart.set(start, [entry]);
    }
  }
  const lengths = new Set([...byStart.keys()].map((start) => start.length));

  /** For each folder that a positive pattern begins with, the last such pattern. */
  let leadingFolders: Map<string, number> | undefined;
  function lastLeadingThrough(folder: string): number[] {
    if (!leadingFolders) {
      leadingFolders = new Map();
      for (const [start, entries] of byStart) {
        const place = entries.findLast(({ positive }) => positive)?.place ?? -1;
        for (const { index } of start.matchAll(/^|\//g))
          if (place > (leadingFolders.get(start.slice(0, index)) ?? -1))
            leadingFolders.set(start.slice(0, index), place);
      }
    }
    const place = leadingFolders.get(folder);
    return place === undefined ? [] : [place];
  }

  return (path, orBelow = false) => {
    const names = path.split("/").filter((name) => name !== "" && name !== ".");
    if (names.includes("..")) return [];
    const text = names.join("/");
    const places = orBelow ? lastLeadingThrough(text) : [];
    for (const length of lengths) {
      for (const { place, positive, segments } of (length <= text.length && byStart.get(text.slice(0, length))) || []) {
        const outcome = matchPath(segments, names);
        if (outcome === "match" || (outcome === "deeper" && orBelow && positive)) places.push(place);
      }
    }
    return places;
  };
}
