import { DoggedError } from "@dogged/errors";
import { hasWildcard, normalizePattern } from "./normalize.js";
import { descend, insert, newBranch } from "./trie.js";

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

/** A match covers everything below it, so a final `**` only has to say that a wildcard before it is a folder. */
function withoutFinalGlobstar(segments: readonly string[]): readonly string[] {
  if (segments.at(-1) !== "**") return segments;
  const folder = segments.slice(0, -1);
  return hasWildcard(folder.at(-1) ?? "") ? [...folder, "*"] : folder;
}

/** The set of paths that `patterns` describe; the last pattern that matches a path decides. Throws `invalid-pattern`. */
export function pathSet(patterns: readonly string[]): PathSet {
  if (!Array.isArray(patterns)) {
    throw new DoggedError("invalid-pattern", "Path patterns must be given as a list.", {
      hint: 'Write pathSet(["src/**"]).',
    });
  }
  const normalized = patterns.map(normalizePattern);
  const root = newBranch();
  const bases = new Set<string>();
  const positive = normalized.map((pattern) => !pattern.startsWith("!"));
  for (const [rank, pattern] of normalized.entries()) {
    const segments = pattern.replace(/^!?(?:\.\/)?/, "").split("/");
    insert(root, withoutFinalGlobstar(segments), rank, positive[rank] === true);
    if (!positive[rank]) continue;
    const firstWildcard = segments.findIndex(hasWildcard);
    bases.add((firstWildcard === -1 ? segments : segments.slice(0, firstWildcard)).join("/"));
  }
  return {
    patterns: normalized,
    bases: [...bases],
    has: (path: string): boolean => positive[descend(root, path).matched] === true,
    mayContain(directory: string): boolean {
      const { matched, pending } = descend(root, directory);
      return pending > matched || positive[matched] === true;
    },
  };
}
