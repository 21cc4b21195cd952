import { chmodSync, existsSync, mkdirSync, readdirSync, rmSync } from "node:fs";
import { rm } from "node:fs/promises";
import { join, relative } from "node:path";
import { DoggedError } from "@dogged/errors";
import { makeDirectory } from "@dogged/system";
import { writeDifferences } from "./apply.js";
import { copyIgnored } from "./copy-ignored.js";
import { coverageOf } from "./coverage.js";
import { ifPresent, isDenied, listFolder, statOf } from "./files.js";
import { readLine } from "./git-directory.js";
import { mergedNote } from "./merge.js";
import { childOf, isInsideGit, isWithin, locate, parentsOf, type RawPath, toRaw } from "./names.js";
import { Objects } from "./objects.js";
import { freezeRules, type SnapshotRules } from "./rules.js";
import { explained, openSnapshots, parseTree, realPath, type Snapshots } from "./snapshots.js";
import { hasNote, keepOverwritten, keyOf, prepareStore, writeNote } from "./store.js";
import { diffTrees, EMPTY_TREE } from "./trees.js";
import { initialiseWorktree, linkWorktree, unlinkWorktree } from "./worktree-git.js";

export interface WorktreeOptions {
  /** A `Snapshots` will do. Without `rules`, those of now apply. */
  readonly source: { readonly root: string; readonly store: string; readonly rules?: SnapshotRules | undefined };
  readonly directory: string;
}

export interface CreateWorktreeOptions extends WorktreeOptions {
  readonly tree: string;
  /** Path-set patterns for ignored files to copy from the source, such as `.env`. */
  readonly copy?: readonly string[] | undefined;
}

export interface RemoveWorktreeOptions extends WorktreeOptions {
  /** Remove it even if it holds work that was not merged. */
  readonly force?: boolean | undefined;
  /** Say whether it would be removed, and leave it. */
  readonly dryRun?: boolean | undefined;
}

export interface WorktreeRemoval {
  /** False if it was kept because it holds work that was not merged. */
  readonly removed: boolean;
  /** Its last snapshot, unless it was already gone. */
  readonly tree?: string;
}

/** A worktree's note holds this while it is being made or removed, and otherwise the tree it was made from. */
const UNFINISHED = "unfinished";

interface Place {
  readonly root: string;
  readonly snapshots: Snapshots;
  readonly note: string;
  readonly state: string | undefined;
}

async function placeOf({ source, directory }: WorktreeOptions): Promise<Place> {
  const rules = source.rules ?? (await freezeRules(source.root));
  const snapshots = openSnapshots({ root: directory, store: source.store, rules });
  const note = `checkouts/${keyOf(snapshots.root)}`;
  const state = readLine(join(snapshots.store, note));
  const isFree = !statOf(snapshots.root) || ifPresent(() => readdirSync(snapshots.root))?.length === 0;
  const root = realPath(source.root);
  if (isWithin(root, snapshots.root) || (state === undefined && !isFree)) {
    throw new DoggedError("not-a-worktree", `${directory} holds files, and is not a worktree made with this store.`, {
      hint: "Choose a directory that is empty or does not exist.",
    });
  }
  // Once its git files are gone too, an empty directory has nothing left to keep.
  return { root, snapshots, note, state: isFree ? undefined : state };
}

function makeWritable(root: string, folder: RawPath): void {
  chmodSync(locate(root, folder), 0o700);
  for (const { name, isFolder } of listFolder(locate(root, folder))) {
    if (isFolder) makeWritable(root, childOf(folder, name));
  }
}

async function clear({ root, snapshots, note }: Place): Promise<void> {
  await prepareStore(snapshots.store);
  await writeNote(snapshots.store, note, UNFINISHED);
  await unlinkWorktree(root, snapshots.root);
  try {
    await rm(snapshots.root, { recursive: true, force: true });
  } catch (error) {
    if (!isDenied(error)) throw error;
    makeWritable(snapshots.root, "");
    await rm(snapshots.root, { recursive: true, force: true });
  }
}

async function build(place: Place, tree: string, copy: readonly string[]): Promise<void> {
  const { root, store, rules } = place.snapshots;
  const objects = new Objects(store);
  const files = (await diffTrees(objects, EMPTY_TREE, tree)).filter(({ path }) => !isInsideGit(path));
  const ours = [root, store].filter((path) => isWithin(path, place.root)).map((path) => relative(place.root, path));
  const copyRules = { ...rules, exclude: [...rules.exclude, ...ours] };
  // A bad pattern is refused before anything is made.
  coverageOf({ ...rules, include: [...copy] });
  await clear(place);
  await makeDirectory(root);
  const isLinked = await linkWorktree(place.root, root);
  await writeDifferences(root, objects, files);
  if (!isLinked) await initialiseWorktree(place.root, root);
  // Git takes a submodule without even an empty folder for deleted.
  for (const path of rules.repositories.map(toRaw)) {
    const isClear = [...parentsOf(path), path].every((folder) => statOf(locate(root, folder))?.isDirectory() ?? true);
    if (isClear) mkdirSync(locate(root, path), { recursive: true });
  }
  if (copy.length > 0) await copyIgnored(place.root, root, copyRules, [...copy]);
}

/**
 * Makes `directory` a git checkout that holds `tree`, and returns its snapshots, in the source's store.
 * A repeat finishes an interrupted call, and leaves a finished worktree of the same tree alone, with any work in it.
 */
export function createWorktree(options: CreateWorktreeOptions): Promise<Snapshots> {
  return explained(options.directory, async () => {
    const tree = parseTree(options.tree);
    const place = await placeOf(options);
    const { snapshots, note, state } = place;
    if (state === tree) return snapshots;
    if (state === undefined || state === UNFINISHED) await build(place, tree, options.copy ?? []);
    else await snapshots.restore(tree);
    await writeNote(snapshots.store, note, tree);
    return snapshots;
  });
}

/** Removes a worktree whose content is what it was made from, or was merged without a conflict. Safe to repeat. */
export function removeWorktree(options: RemoveWorktreeOptions): Promise<WorktreeRemoval> {
  return explained(options.directory, async () => {
    const place = await placeOf(options);
    const { snapshots, note, state } = place;
    const { root, store, rules } = snapshots;
    const last = state !== undefined && state !== UNFINISHED ? await snapshots.take() : undefined;
    if (state !== undefined && last) {
      const isUnchanged = (await snapshots.diff(state, last.tree)).every(({ path }) => isInsideGit(path));
      const isSaved = last.skipped.every(({ path, reason }) =>
        reason === "nested-repository"
          ? !existsSync(join(root, path, isInsideGit(path) ? "" : ".git"))
          : reason === "special",
      );
      const isSpent = isSaved && (isUnchanged || hasNote(store, mergedNote(last.tree)));
      if (!isSpent && !options.force) return { removed: false, tree: last.tree };
      if (!isSpent && !options.dryRun) await keepOverwritten(store, last.tree);
    }
    if (options.dryRun) return { removed: true, ...(last && { tree: last.tree }) };
    await clear(place);
    for (const file of [join("stat-cache", keyOf(root, rules)), note]) rmSync(join(store, file), { force: true });
    return { removed: true, ...(last && { tree: last.tree }) };
  });
}
