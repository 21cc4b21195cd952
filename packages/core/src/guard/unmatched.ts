import { readdirSync, statSync } from "node:fs";
import { join, posix } from "node:path";
import { hasCode, messageOf } from "@dogged/errors";
import { expandPattern, pathSet } from "@dogged/path-set";
import type { Host } from "../contracts/host.js";

const MOST_WARNINGS = 10;
/** A warning is not worth a long wait: past so many entries in all, a pattern is taken to match. */
const MOST_ENTRIES = 100_000;
/** As in a snapshot, only a pattern that has their name reaches into these. */
const SKIPPED_FOLDERS = [".git", "node_modules"];

/** Whether anything in `root` matches, ignored files included. What cannot be read is taken to match. */
function matchesAnything(root: string, pattern: string, budget: { entries: number }): boolean {
  const { bases, has, mayContain } = pathSet([pattern]);
  const skipped = SKIPPED_FOLDERS.filter((name) => !expandPattern(pattern).some((each) => each.includes(name)));
  const folders = [...bases];
  for (const folder of folders) {
    try {
      if (has(folder) && statSync(join(root, folder))) return true;
      for (const entry of readdirSync(join(root, folder), { withFileTypes: true })) {
        const path = posix.join(folder, entry.name);
        if (skipped.includes(entry.name)) continue;
        if (--budget.entries < 0 || has(path)) return true;
        if (entry.isDirectory() && mayContain(path)) folders.push(path);
      }
    } catch (error) {
      if (hasCode(error, "EACCES", "EPERM", "ELOOP")) return true;
      if (!hasCode(error, "ENOENT", "ENOTDIR", "ENAMETOOLONG")) throw error;
    }
  }
  return false;
}

/** A warning for each pattern that matches nothing: most are misspelt. `uses` pairs a pattern with words such as "a reads". */
export function unmatchedWarnings(root: string, uses: Iterable<readonly [pattern: string, use: string]>): string[] {
  const budget = { entries: MOST_ENTRIES };
  const warnings: string[] = [];
  for (const [pattern, use] of uses) {
    try {
      if (!pattern.startsWith("!") && !matchesAnything(root, pattern, budget))
        warnings.push(`${use} ${pattern}, which matches no file.`);
    } catch (error) {
      // It is refused where it is used, which this run may never come to.
      if (!hasCode(error, "invalid-pattern")) throw error;
      warnings.push(messageOf(error));
    }
    if (warnings.length === MOST_WARNINGS) break;
  }
  return warnings;
}

/** For the user's own `protect` patterns, which have no node to name. */
export function unmatchedProtect(root: string, protect: readonly string[] = []): string[] {
  return unmatchedWarnings(root, new Map(protect.map((pattern) => [pattern, "`protect` has"])));
}

const lookedAt = new WeakMap<object, Set<string>>();

/** For a run that learns its patterns as it goes. Each is looked at once, and the config's were at the run's start. */
export function warnOfUnmatchedProtect(
  run: { readonly host: Host; readonly state: { readonly root: string } },
  protect: readonly string[] = [],
): void {
  const known = lookedAt.get(run) ?? new Set(run.host.defaults.protect);
  const fresh = protect.filter((pattern) => !known.has(pattern));
  for (const pattern of fresh) known.add(pattern);
  lookedAt.set(run, known);
  for (const warning of unmatchedProtect(run.state.root, fresh)) run.host.warn(warning);
}
