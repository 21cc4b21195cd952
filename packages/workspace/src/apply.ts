import type { Context } from "./context.js";
import { overlap } from "./files.js";
import { parentsOf } from "./names.js";
import type { Objects } from "./objects.js";
import { RootWriter } from "./root-writer.js";
import { keepOverwritten } from "./store.js";
import { type Difference, diffTrees, type Edits, editTree } from "./trees.js";

const BYTES_IN_FLIGHT = 16 * 1024 * 1024;
const FILES_IN_FLIGHT = 256;

export async function writeDifferences(root: string, objects: Objects, differences: Difference[]): Promise<void> {
  const needed = new Set(differences.flatMap(({ path, to }) => (to ? parentsOf(path) : [])));
  await RootWriter.use(root, async (writer) => {
    for (const { path, to } of differences) if (!to) writer.remove(path, needed);
    let batch: (() => Promise<void>)[] = [];
    let bytes = 0;
    for (const { path, to } of differences) {
      if (!to) continue;
      const body = await objects.read("blob", to.id);
      batch.push(() => writer.write(path, body, to.mode));
      bytes += body.length;
      if (bytes < BYTES_IN_FLIGHT && batch.length < FILES_IN_FLIGHT) continue;
      await overlap(batch, (write) => write());
      batch = [];
      bytes = 0;
    }
    await overlap(batch, (write) => write());
  });
}

/** The tree that `edits` make of `before`, stored durably, and what it takes to get there. */
export async function planEdits(
  objects: Objects,
  before: string,
  edits: Edits,
): Promise<{ tree: string; differences: Difference[] }> {
  const tree = await editTree(objects, before, edits);
  await objects.flush();
  return { tree, differences: await diffTrees(objects, before, tree) };
}

/** Changes the files of the root, which `before` describes, and returns the snapshot that results. */
export async function apply(context: Context, before: string, differences: Difference[]): Promise<string> {
  const { root, objects, scanner } = context;
  if (differences.length > 0) {
    // Missing content must come to light before the first file is touched.
    for (const { to } of differences) if (to && !objects.has(to.id)) await objects.read("blob", to.id);
    await keepOverwritten(objects.store, before);
    await writeDifferences(root, objects, differences);
  }
  return (await scanner.scan()).tree;
}
