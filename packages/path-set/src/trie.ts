import { hasWildcard } from "./normalize.js";
import { segmentMatcher } from "./segment.js";

/** A rank is a pattern's place in its list; the highest that matches decides. */
export const NO_RANK = -1;

/** Patterns that begin with the same segments share a branch. */
export interface Branch {
  literals?: Map<string, Branch>;
  wildcards?: Map<string, { readonly matcher: RegExp; readonly branch: Branch }>;
  globstar?: Branch;
  /** Reached through `**`, so it stays in play at every depth. */
  readonly repeats: boolean;
  /** The last pattern that ends here. */
  ends: number;
  /** The last positive pattern that goes on from here. */
  continues: number;
}

export interface Descent {
  /** The last pattern that matches the path or a folder above it. */
  readonly matched: number;
  /** The last positive pattern that could still match something deeper. */
  readonly pending: number;
}

export function newBranch(repeats: boolean = false): Branch {
  return { repeats, ends: NO_RANK, continues: NO_RANK };
}

function childOf(parent: Branch, segment: string): Branch {
  if (segment === "**") {
    parent.globstar ??= newBranch(true);
    return parent.globstar;
  }
  if (hasWildcard(segment)) {
    parent.wildcards ??= new Map();
    const child = parent.wildcards.get(segment) ?? { matcher: segmentMatcher(segment), branch: newBranch() };
    parent.wildcards.set(segment, child);
    return child.branch;
  }
  parent.literals ??= new Map();
  const child = parent.literals.get(segment) ?? newBranch();
  parent.literals.set(segment, child);
  return child;
}

/** Patterns must be inserted in rising rank. */
export function insert(root: Branch, segments: readonly string[], rank: number, positive: boolean): void {
  let branch = root;
  for (const segment of segments) {
    if (positive) branch.continues = rank;
    branch = childOf(branch, segment);
  }
  branch.ends = rank;
}

function enter(branches: Branch[], branch: Branch): void {
  branches.push(branch);
  if (branch.globstar) enterOnce(branches, branch.globstar);
}

function enterOnce(branches: Branch[], globstar: Branch): void {
  if (!branches.includes(globstar)) branches.push(globstar);
}

/** Follows all patterns down a path at once, so no `**` is ever tried twice at one depth. */
export function descend(root: Branch, path: string): Descent {
  let matched = root.ends;
  let branches: Branch[] = [];
  enter(branches, root);
  for (let start = 0, end = 0; start < path.length && branches.length > 0; start = end + 1) {
    end = path.indexOf("/", start);
    if (end === -1) end = path.length;
    const name = path.slice(start, end);
    if (name === "" || name === ".") continue;
    if (name === "..") return { matched: NO_RANK, pending: NO_RANK };
    const next: Branch[] = [];
    for (const branch of branches) {
      if (branch.repeats) enterOnce(next, branch);
      const literal = branch.literals?.get(name);
      if (literal) enter(next, literal);
      if (!branch.wildcards) continue;
      for (const child of branch.wildcards.values()) if (child.matcher.test(name)) enter(next, child.branch);
    }
    for (const branch of next) matched = Math.max(matched, branch.ends);
    branches = next;
  }
  let pending = NO_RANK;
  for (const branch of branches) pending = Math.max(pending, branch.continues);
  return { matched, pending };
}
