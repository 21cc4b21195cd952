// Under version 2 rules, a file can enter or leave the snapshots without being touched, as ignore files change.
import type { Context } from "./context.js";
import { coverageOf } from "./coverage.js";
import { ignoreFilesIn } from "./ignore-files.js";
import type { RawPath } from "./names.js";
import type { Snapshot } from "./scanner.js";
import { Survey } from "./survey.js";
import { diffTrees } from "./trees.js";

/** Those of `paths` that were ignored when `tree` was taken, so that it says nothing of them. */
export async function unseenBy({ objects, rules }: Context, tree: string, paths: RawPath[]): Promise<RawPath[]> {
  if (rules.version === 1 || paths.length === 0) return [];
  const then = coverageOf(rules, await ignoreFilesIn(objects, tree, paths));
  return paths.filter((path) => !then.covers(path));
}

/** A snapshot that also has those files of `earlier` that are still there, and have become ignored. */
export async function takeWith(context: Context, earlier: string): Promise<Snapshot> {
  const { objects, scanner } = context;
  const { tree, skipped } = await scanner.scan();
  const survey = new Survey(context, tree);
  for (const { path, to } of await diffTrees(objects, earlier, tree)) if (!to) await survey.inspect(path, false);
  const whole = await survey.before();
  await objects.flush();
  return { tree: whole, skipped };
}
