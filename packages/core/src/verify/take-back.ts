import { join } from "node:path";
import type { Attempt } from "../contracts/step-type.js";
import { asIn } from "../guard/authors.js";
import { keepPatch } from "../guard/repair.js";
import { fileNameFor, runPaths } from "../store/paths.js";

export interface TakenBack {
  /** The files with that done. */
  readonly after: string;
  readonly undone: string[];
  readonly patch: string;
}

/**
 * Puts `paths` back as they are in `tree`, and keeps what they held as a patch. A file that no longer holds what it
 * does in `from` stays. Safe to repeat.
 */
export async function takeBack(
  attempt: Attempt,
  { root, from, tree, paths }: { root: string; from: string; tree: string; paths: readonly string[] },
): Promise<TakenBack> {
  const snapshots = attempt.snapshots(root);
  const { directory } = runPaths(attempt.host.project, attempt.runId);
  const patch = join(directory, "undone", `${fileNameFor(attempt.step)}.${attempt.attempt}.taken-back.patch`);
  const wanted = await snapshots.edit(from, asIn(tree, paths));
  await keepPatch(snapshots, wanted, from, patch);
  await attempt.assertOwner();
  const { kept = [] } = await snapshots.restore(wanted, { paths, expected: from });
  const undone = paths.filter((path) => !kept.some((file) => file.path === path));
  const after = await snapshots.edit(from, asIn(tree, undone));
  await attempt.report({
    root: snapshots.root,
    before: from,
    after,
    undone,
    patch,
    patched: { before: wanted, after: from },
  });
  return { after, undone, patch };
}
