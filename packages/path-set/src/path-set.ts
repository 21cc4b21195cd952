import { hasWildcard, normalizeAll } from "./normalize.js";
import { buildTrie, descend, isPositive, NO_RANK, segmentsOf } from "./trie.js";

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

function baseOf(pattern: string): string {
  const segments = segmentsOf(pattern);
  const firstWildcard = segments.findIndex(hasWildcard);
  return (firstWildcard === -1 ? segments : segments.slice(0, firstWildcard)).join("/");
}

function highest(ranks: readonly number[]): number {
  return ranks.reduce((a, b) => Math.max(a, b), NO_RANK);
}

/** The set of paths that `patterns` describe; the last pattern that matches a path decides. Throws `invalid-pattern`. */
export function pathSet(patterns: readonly string[]): PathSet {
  const normalized = normalizeAll(patterns);
  const root = buildTrie(normalized);
  const positive = normalized.map(isPositive);
  const includes = (rank: number): boolean => rank !== NO_RANK && positive[rank] === true;
  return {
    patterns: normalized,
    bases: [...new Set(normalized.filter(isPositive).map(baseOf))],
    has: (path: string): boolean => includes(highest(descend(root, path).matched)),
    mayContain(directory: string): boolean {
      const { matched, pending } = descend(root, directory);
      return includes(Math.max(pending, highest(matched)));
    },
  };
}
