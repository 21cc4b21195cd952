import { execFile } from "node:child_process";
import { chmodSync, rmSync } from "node:fs";
import { promisify } from "node:util";
import { hasCode } from "@dogged/errors";
import { writeDifferences } from "./apply.js";
import type { Context } from "./context.js";
import { overlap, statOf, syncPath } from "./files.js";
import { privateGit } from "./git.js";
import { isFileMode, permissionsOf, UNSTORED } from "./modes.js";
import { isInsideGit, locate, parentsOf, type RawPath } from "./names.js";
import type { Objects } from "./objects.js";
import { hasNote, scratchPath, writeNote } from "./store.js";
import { type Difference, diffTrees, EMPTY_TREE, editTree } from "./trees.js";

// From this many files on, git and one sync of the file system are cheaper than a sync for each file.
const MANY_FILES = 200;
/** Overrides the attributes in the tree, as a snapshot holds the files as they were on disk. */
const ATTRIBUTES = "info/attributes";
const NO_CONVERSION = "* -text -filter -ident -working-tree-encoding\n";

async function checkOutWithGit(store: string, tree: string, directory: string): Promise<void> {
  if (!hasNote(store, ATTRIBUTES)) await writeNote(store, ATTRIBUTES, NO_CONVERSION);
  const index = scratchPath(store);
  const place = [`--git-dir=${store}`, `--work-tree=${directory}`, "-c", "checkout.workers=0"];
  try {
    await privateGit(directory, [...place, "read-tree", "--reset", "-u", tree], { env: { GIT_INDEX_FILE: index } });
  } finally {
    rmSync(index, { force: true });
  }
}

/** Git gives every file one of two modes, narrowed by the umask, so one file of each mode shows whether the rest are right. */
function setPermissions(directory: string, files: readonly Difference[]): void {
  const isRight = new Map<string, boolean>();
  for (const { path, to } of files) {
    if (!to || !isFileMode(to.mode)) continue;
    const [file, wanted] = [locate(directory, path), permissionsOf(to.mode)];
    if (!isRight.has(to.mode)) isRight.set(to.mode, ((statOf(file)?.mode ?? 0) & 0o777) === wanted);
    if (!isRight.get(to.mode)) chmodSync(file, wanted);
  }
}

async function syncFileSystem(directory: string): Promise<void> {
  await promisify(execFile)("sync", process.platform === "linux" ? ["-f", directory] : []);
}

/** Makes durable the files that git has written into a new folder. */
export async function syncFiles(directory: string, paths: readonly RawPath[]): Promise<void> {
  try {
    if (paths.length >= MANY_FILES) return await syncFileSystem(directory);
  } catch (error) {
    if (!hasCode(error, "ENOENT")) throw error;
  }
  const files = paths.filter((path) => statOf(locate(directory, path))?.isFile());
  await overlap(new Set([...files, ...paths.flatMap(parentsOf), ""]), (path) => syncPath(locate(directory, path)));
}

/** `false` if git or `sync` could not do it: git refuses some names that a snapshot holds, and mends no damage. */
async function writeInBulk(objects: Objects, tree: string, directory: string, done: () => void): Promise<boolean> {
  try {
    await checkOutWithGit(objects.store, tree, directory);
    done();
    await syncFileSystem(directory);
    return true;
  } catch (error) {
    if (hasCode(error, "git-failed", "ENOENT")) return false;
    throw error;
  }
}

/** Durably fills a folder that has no files yet with a snapshot of `source`, from which unstored files are copied. */
export async function checkOut(source: Context, tree: string, directory: string): Promise<void> {
  const { root, objects, rules } = source;
  const exact = rules.version > 1;
  const all = await diffTrees(objects, EMPTY_TREE, tree);
  const isStored = ({ path, to }: Difference): boolean => to?.mode !== UNSTORED && !isInsideGit(path);
  const [stored, others] = [all.filter(isStored), all.filter((file) => !isStored(file))];
  let left = [...stored, ...others.filter(({ path }) => !isInsideGit(path) && statOf(locate(root, path))?.isFile())];
  if (stored.length >= MANY_FILES) {
    const plain = await editTree(objects, tree, new Map(others.map(({ path }) => [path, undefined])));
    await objects.flush();
    const finish = (): void => setPermissions(directory, exact ? stored : []);
    if (await writeInBulk(objects, plain, directory, finish)) left = left.slice(stored.length);
  }
  await writeDifferences(directory, objects, left, { exact, copyFrom: root });
}
