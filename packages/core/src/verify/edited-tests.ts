import { isTestPath, planProtection, reviewEdit, textIn } from "@dogged/verifier";
import type { Finding } from "@dogged/verifier/schema";
import { pathsBetween, type Snapshots } from "@dogged/workspace";
import type { Attempt } from "../contracts/step-type.js";

/** For each of `paths` that the run has changed, the files before it first did. */
async function originsOf(
  attempt: Attempt,
  snapshots: Snapshots,
  paths: readonly string[],
): Promise<Map<string, string>> {
  const origins = new Map<string, string>();
  const wanted = new Set(paths);
  for (const { before, after } of attempt.reports()) {
    if (origins.size === wanted.size) break;
    for (const path of await pathsBetween(snapshots, before, after))
      if (wanted.has(path) && !origins.has(path)) origins.set(path, before);
  }
  return origins;
}

/** Raises a concern for each test that was there before the run, and that an agent has now edited or deleted. */
export async function noteEditedTests(attempt: Attempt, root: string, before: string, after: string): Promise<void> {
  const snapshots = attempt.snapshots(root);
  const changes = await snapshots.diff(before, after);
  if (changes.length === 0) return;
  // With all allowed, every edit that would be undone is a concern.
  const { protection } = planProtection({ root, checks: [], checkDirectory: ".", protect: [], allowEdit: ["**"] });
  const editsSince = async (tree: string, path: string): Promise<Finding[]> => {
    const change = { path, before: await textIn(snapshots, tree, path), after: await textIn(snapshots, after, path) };
    const { concerns } = await reviewEdit(change, protection);
    return concerns.filter(({ code }) => code === "test-edited");
  };
  const suspects: string[] = [];
  for (const { path, kind } of changes)
    if (isTestPath(path) || (kind !== "added" && (await editsSince(before, path)).length > 0)) suspects.push(path);
  for (const [path, origin] of await originsOf(attempt, snapshots, suspects))
    attempt.concerns(`test:${path}`, await editsSince(origin, path));
}
