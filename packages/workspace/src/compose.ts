// Trees that are put together from others, and were never the state of a root.
import { mergeFile } from "./merge-file.js";
import { FILE } from "./modes.js";
import { parsePath } from "./names.js";
import type { Objects } from "./objects.js";
import { diffTrees, type Edits, editTree, finderIn, sameEntry } from "./trees.js";

/** Two snapshots of one root, the earlier first. */
export interface TreePair {
  readonly before: string;
  readonly after: string;
}

/**
 * One pair that differs by what the pairs changed, in turn, and not by what changed between them. Where an edit in
 * between cannot be told apart from theirs, line by line, the file has its last content.
 */
export async function compose(
  objects: Objects,
  [first, ...rest]: readonly [TreePair, ...TreePair[]],
): Promise<TreePair> {
  const pairs = [first, ...rest];
  if (rest.every(({ before }, at) => before === pairs[at]?.after))
    return { before: first.before, after: rest.at(-1)?.after ?? first.after };
  const [was, is]: [Edits, Edits] = [new Map(), new Map()];
  for (const { before, after } of pairs) {
    for (const { path, from, to } of await diffTrees(objects, before, after)) {
      if (!was.has(path)) was.set(path, from);
      const isNext = !is.has(path) || sameEntry(is.get(path), from);
      const merged = isNext ? to : await mergeFile(objects, { base: from, ours: is.get(path), theirs: to });
      is.set(path, typeof merged === "string" ? to : merged);
    }
  }
  const before = await editTree(objects, first.before, was);
  const after = await editTree(objects, before, is);
  await objects.flush();
  return { before, after };
}

/** New text for a file, or the snapshot whose version of it, or lack of it, is wanted. */
export type FileSource = { readonly text: string } | { readonly tree: string };

export async function edit(
  objects: Objects,
  tree: string,
  files: Iterable<readonly [string, FileSource]>,
): Promise<string> {
  const finders = new Map<string, ReturnType<typeof finderIn>>();
  const edits: Edits = new Map();
  for (const [name, source] of files) {
    const path = parsePath(name);
    const from = "tree" in source ? source.tree : tree;
    const find = finders.get(from) ?? finderIn(objects, from);
    finders.set(from, find);
    const entry = await find(path);
    const id = "text" in source && objects.put({ type: "blob", body: Buffer.from(source.text) });
    edits.set(path, id ? { mode: entry?.mode ?? FILE, id } : entry);
  }
  const edited = await editTree(objects, tree, edits);
  await objects.flush();
  return edited;
}
