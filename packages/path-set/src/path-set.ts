import { patternLookup } from "./lookup.js";
import { alternativesOf, bodyOf, isPositive, normalizeAll } from "./normalize.js";

/** Paths are real file names, relative to the root and joined by `/`. */
export interface PathSet {
  /** The patterns in their order, normalised. */
  readonly patterns: readonly string[];
  /** The literal leading folder or file of each positive pattern, without repeats; `""` is the root. */
  readonly bases: readonly string[];
  has(path: string): boolean;
  /** `false` only if nothing below `directory` can be in the set, so a walk may leave it out. */
  mayContain(directory: string): boolean;
}

/** What stands before the first name with a wildcard. */
const baseOf = (pattern: string): string => bodyOf(pattern).replace(/(?:^|\/)[^/*?]*[*?].*/s, "");

/** The set of paths that `patterns` describe; the last pattern that matches a path decides. Throws `invalid-pattern`. */
export function pathSet(patterns: readonly string[]): PathSet {
  const normalized = normalizeAll(patterns);
  const lookUp = patternLookup(normalized);
  const lastIncludes = (places: readonly number[]): boolean =>
    places.length > 0 && isPositive(normalized[places.reduce((a, b) => Math.max(a, b))] as string);
  return {
    patterns: normalized,
    bases: [...new Set(normalized.filter(isPositive).flatMap(alternativesOf).map(baseOf))],
    has: (path: string): boolean => lastIncludes(lookUp(path)),
    mayContain: (directory: string): boolean => lastIncludes(lookUp(directory, true)),
  };
}
