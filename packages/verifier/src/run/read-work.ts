// Reads the change from the snapshots.
import { isUtf8 } from "node:buffer";
import { pathsBetween, type Snapshots, type TreePair } from "@dogged/workspace";
import type { FileChange } from "../change.js";
import { type Likeness, likenessOf } from "../decide/likeness.js";
import { type EditReview, reviewEdit, rolesOf } from "../protection/index.js";
import type { VerifyRequest } from "./request.js";

export interface Work {
  readonly changes: readonly FileChange[];
  readonly reviews: readonly EditReview[];
  /** The paths that someone else has changed since the baseline. */
  readonly others: ReadonlySet<string>;
  /** The present files without the work. */
  readonly start: string;
}

/** Bytes that are not UTF-8 are read one for one, so that two versions still compare. */
export async function textIn(snapshots: Snapshots, tree: string, path: string): Promise<string | undefined> {
  const bytes = await snapshots.read(tree, path);
  return bytes?.toString(isUtf8(bytes) ? "utf8" : "latin1");
}

async function changeIn(snapshots: Snapshots, { before, after }: TreePair, path: string): Promise<FileChange> {
  return { path, before: await textIn(snapshots, before, path), after: await textIn(snapshots, after, path) };
}

export async function readWork({ snapshots, tree, work, baseline, protection, notes }: VerifyRequest): Promise<Work> {
  const all = await pathsBetween(snapshots, work.before, work.after);
  // A file that has only stopped being ignored may have been there all along.
  const revealed = new Set(await snapshots.unseen(work.before, all));
  const paths = all.filter((path) => path !== notes);
  const others = new Set([
    ...(await pathsBetween(snapshots, baseline?.tree ?? work.before, work.before)),
    ...(await pathsBetween(snapshots, work.after, tree)),
  ]);
  const changes: FileChange[] = [];
  for (const path of paths) changes.push(await changeIn(snapshots, work, path));
  const own = changes.filter(({ path }) => !others.has(path) && !revealed.has(path));
  const reviews: EditReview[] = [];
  if (protection && own.length > 0) {
    const roleOf = rolesOf(protection, snapshots.root, await snapshots.links(work.before));
    for (const change of own) reviews.push(await reviewEdit(change, protection, { roleOf, others: changes }));
  }
  const undone = paths.map((path) => [path, { tree: work.before }] as const);
  return { changes, reviews, others, start: tree === work.after ? work.before : await snapshots.edit(tree, undone) };
}

const MOST_INERT = 50;

/** How alike two trees are, apart from the notes. */
export async function compareTrees(request: VerifyRequest, before: string, ranTests: boolean): Promise<Likeness> {
  const { snapshots, tree: after, notes } = request;
  const paths = (await pathsBetween(snapshots, before, after)).filter((path) => path !== notes);
  let likeness: Likeness = paths.length > MOST_INERT ? "different" : "same";
  for (const path of paths) {
    if (likeness === "different") break;
    const own = await likenessOf(await changeIn(snapshots, { before, after }, path), ranTests);
    if (own !== "same") likeness = own;
  }
  return likeness;
}
