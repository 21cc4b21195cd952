import { hasWildcard } from "./normalize.js";
import { type Matchers, WildcardMap } from "./wildcard-map.js";

/** A rank is a pattern's place in its list; the highest that matches decides. */
export const NO_RANK = -1;

/** Patterns that begin with the same segments share a branch. */
export interface Branch {
  literals: Map<string, Branch> | undefined;
  wildcards: WildcardMap<Branch> | undefined;
  globstar: Branch | undefined;
  /** The patterns that end here. */
  ends: number[] | undefined;
  /** The last positive pattern that goes on from here. */
  continues: number;
}

export interface Descent {
  /** The patterns that match the path or a folder above it, in no order and perhaps repeated. */
  readonly matched: readonly number[];
  /** The last positive pattern that could still match something deeper. */
  readonly pending: number;
}

function newBranch(): Branch {
  return { literals: undefined, wildcards: undefined, globstar: undefined, ends: undefined, continues: NO_RANK };
}

export function isPositive(pattern: string): boolean {
  return !pattern.startsWith("!");
}

/** The segments of a normalised pattern. */
export function segmentsOf(pattern: string): string[] {
  return pattern.replace(/^!?(?:\.\/)?/, "").split("/");
}

function childOf(parent: Branch, segment: string, matchers: Matchers): Branch {
  if (segment === "**") {
    parent.globstar ??= newBranch();
    return parent.globstar;
  }
  if (hasWildcard(segment)) {
    parent.wildcards ??= new WildcardMap();
    return parent.wildcards.ensure(segment, matchers, newBranch);
  }
  parent.literals ??= new Map();
  const child = parent.literals.get(segment) ?? newBranch();
  parent.literals.set(segment, child);
  return child;
}

/** A pattern's rank is its place in `patterns`, which must be normalised. */
export function buildTrie(patterns: readonly string[]): Branch {
  const root = newBranch();
  const matchers: Matchers = new Map();
  for (const [rank, pattern] of patterns.entries()) {
    const segments = segmentsOf(pattern);
    // A match covers everything below it, so a final `**` only has to say that a wildcard before it is a folder.
    if (segments.at(-1) === "**") {
      segments.pop();
      if (hasWildcard(segments.at(-1) ?? "")) segments.push("*");
    }
    let branch = root;
    for (const segment of segments) {
      if (isPositive(pattern)) branch.continues = rank;
      branch = childOf(branch, segment, matchers);
    }
    if (branch.ends) branch.ends.push(rank);
    else branch.ends = [rank];
  }
  return root;
}

/** Follows all patterns down a path at once, so no `**` is ever tried twice at one depth. */
export function descend(root: Branch, path: string): Descent {
  const matched: number[] = [];
  const globstars: Branch[] = [];
  let branches: Branch[] = [];
  const enter = (branch: Branch): void => {
    branches.push(branch);
    if (branch.ends) for (const rank of branch.ends) matched.push(rank);
    if (branch.globstar && !globstars.includes(branch.globstar)) globstars.push(branch.globstar);
  };
  enter(root);
  for (const name of path.split("/")) {
    if (name === "" || name === ".") continue;
    if (name === "..") return { matched: [], pending: NO_RANK };
    // Once reached, a `**` stays in play at every depth.
    const parents = globstars.length === 0 ? branches : [...branches, ...globstars];
    branches = [];
    for (const parent of parents) {
      const literal = parent.literals?.get(name);
      if (literal) enter(literal);
      parent.wildcards?.forEachMatch(name, enter);
    }
  }
  let pending = NO_RANK;
  for (const branch of branches) pending = Math.max(pending, branch.continues);
  for (const branch of globstars) pending = Math.max(pending, branch.continues);
  return { matched, pending };
}
