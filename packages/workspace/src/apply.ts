import type { Context } from "./context.js";
import { overlap, statOf } from "./files.js";
import { UNSTORED } from "./modes.js";
import { locate, parentsOf, type RawPath } from "./names.js";
import { idOf, type Objects } from "./objects.js";
import { readFile } from "./read-file.js";
import { RootWriter } from "./root-writer.js";
import { keepOverwritten } from "./store.js";
import { type Difference, diffTrees, type Edits, editTree } from "./trees.js";

const BYTES_IN_FLIGHT = 16 * 1024 * 1024;
const FILES_IN_FLIGHT = 256;

export interface WriteOptions {
  /** Modes end in permissions. */
  readonly exact: boolean;
  /** The folder from which files too large to store are copied. Without it, they are not written. */
  readonly copyFrom?: string | undefined;
  /** Touch a file only if it still holds its `from`. */
  readonly confirm?: boolean | undefined;
}

/** The bytes of the file or link at a path. A folder, a pipe or a socket has none; `null` if they cannot be had. */
export function bytesAt(root: string, path: RawPath): Buffer | undefined | null {
  const stats = statOf(locate(root, path));
  const reading = stats && readFile(locate(root, path), stats, false);
  if (!reading || "body" in reading) return reading?.body;
  return reading.skip === "special" ? undefined : null;
}

function holds(root: string, { path, from }: Difference): boolean {
  const body = bytesAt(root, path);
  return body !== null && (body && idOf({ type: "blob", body })) === from?.id;
}

/** Gives the differences that were not written, as their files had changed. */
export async function writeDifferences(
  root: string,
  objects: Objects,
  differences: Difference[],
  { exact, copyFrom, confirm }: WriteOptions,
): Promise<Difference[]> {
  const needed = new Set(differences.flatMap(({ path, to }) => (to ? parentsOf(path) : [])));
  const missed: Difference[] = [];
  const isConfirmed = (difference: Difference): boolean => {
    if (!confirm || holds(root, difference)) return true;
    missed.push(difference);
    return false;
  };
  await RootWriter.use(root, async (writer) => {
    for (const removal of differences) if (!removal.to && isConfirmed(removal)) writer.remove(removal.path, needed);
    let batch: (() => Promise<unknown>)[] = [];
    let bytes = 0;
    for (const difference of differences) {
      const { path, to } = difference;
      if (!to) continue;
      const options = { mode: to.mode, exact, confirm: (): boolean => isConfirmed(difference) };
      if (to.mode !== UNSTORED) {
        const body = await objects.read("blob", to.id);
        batch.push(() => writer.write(path, body, options));
        bytes += body.length;
      } else if (copyFrom) batch.push(() => writer.write(path, { copy: locate(copyFrom, path) }, options));
      if (bytes < BYTES_IN_FLIGHT && batch.length < FILES_IN_FLIGHT) continue;
      await overlap(batch, (write) => write());
      batch = [];
      bytes = 0;
    }
    await overlap(batch, (write) => write());
  });
  return missed;
}

export interface Plan {
  readonly before: string;
  /** What `before` becomes. */
  readonly tree: string;
  readonly differences: Difference[];
}

/** The tree that `edits` make of `before`, stored durably, and what it takes to get there. */
export async function planEdits(objects: Objects, before: string, edits: Edits): Promise<Plan> {
  const tree = await editTree(objects, before, edits);
  await objects.flush();
  return { before, tree, differences: await diffTrees(objects, before, tree) };
}

/** Before the first file is touched, both what is to be written and what it replaces must be whole in the store. */
async function secure({ root, objects }: Context, differences: Difference[]): Promise<void> {
  for (const { path, from } of differences) {
    const body = from && !(await objects.isIntact("blob", from.id)) && bytesAt(root, path);
    if (body) await objects.replace({ type: "blob", body });
  }
  for (const { to } of differences) if (to && to.mode !== UNSTORED) await objects.read("blob", to.id);
}

/** Changes the files of the root, and gives the snapshot that results. A file that has changed meanwhile is `missed`. */
export async function apply(
  context: Context,
  { before, tree, differences }: Plan,
  copyFrom?: string,
): Promise<{ after: string; written: Difference[]; missed: Difference[] }> {
  const { root, objects, scanner, rules } = context;
  let missed: Difference[] = [];
  if (differences.length > 0) {
    await secure(context, differences);
    await keepOverwritten(objects.store, before);
    const ended = context.onWrite?.({ before, after: tree });
    const options = { exact: rules.version > 1, copyFrom, confirm: true };
    missed = await writeDifferences(root, objects, differences, options).finally(ended);
  }
  const unwritten = new Set(missed);
  const written = differences.filter((difference) => !unwritten.has(difference));
  return { after: (await scanner.scan()).tree, written, missed };
}
