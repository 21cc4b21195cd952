import { chmodSync, mkdirSync, readdirSync, rmSync } from "node:fs";
import { rm } from "node:fs/promises";
import { join, relative } from "node:path";
import { DoggedError } from "@dogged/errors";
import { ifPresent, makeDirectory } from "@dogged/system";
import { checkOut, syncFiles } from "./checkout.js";
import { coverageOf } from "./coverage.js";
import { isDenied, listFolder, statOf } from "./files.js";
import { readLine } from "./git-directory.js";
import { copyIgnored } from "./ignored-files.js";
import { type KeptCommits, keepCommits } from "./keep-commits.js";
import { mergedNote } from "./merge.js";
import { childOf, isInsideGit, isWithin, locate, parentsOf, type RawPath, toRaw } from "./names.js";
import { onlyCopies } from "./only-copies.js";
import { freezeRules, nestedRepositories, type SnapshotRules } from "./rules.js";
import { cacheKeyOf, contextOf, explained, openSnapshots, realPath, type Snapshots } from "./snapshots.js";
import { hasNote, keepOverwritten, keyOf, prepareStore, writeNote } from "./store.js";
import { parseTree } from "./trees.js";
import { checkOutCommit, cloneRepository, initialiseWorktree, linkWorktree, unlinkWorktree } from "./worktree-git.js";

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
  /** A snapshot of it that holds nothing worth keeping, such as one whose conflicts have been settled. */
  readonly spent?: string | undefined;
  /** Hears of each ref that is made to hold commits that would go with it. */
  readonly onCommitsKept?: ((kept: KeptCommits) => void) | undefined;
  /** Say whether it would be removed, and leave it. */
  readonly dryRun?: boolean | undefined;
}

export interface WorktreeRemoval {
  /** False if it was kept because it holds work that was not merged. */
  readonly removed: boolean;
  /** Its last snapshot, unless it was already gone. */
  readonly tree?: string;
  /** If it was kept: the files and repositories that are in no snapshot, and nowhere else. */
  readonly onlyCopies?: string[];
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
  const rules = source.rules ?? (await freezeRules(source.root, { version: 2 }));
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
  await unlinkWorktree(root, snapshots.root, snapshots.store);
  try {
    await rm(snapshots.root, { recursive: true, force: true });
  } catch (error) {
    if (!isDenied(error)) throw error;
    makeWritable(snapshots.root, "");
    await rm(snapshots.root, { recursive: true, force: true });
  }
}

/** Empties the place, has `fill` make the checkout, and copies the ignored files. */
async function build(place: Place, copy: readonly string[], fill: () => Promise<void>): Promise<void> {
  const { root, store, rules } = place.snapshots;
  const ours = [root, store].filter((path) => isWithin(path, place.root)).map((path) => relative(place.root, path));
  const copyRules = { ...rules, exclude: [...rules.exclude, ...ours] };
  // A bad pattern is refused before anything is made.
  coverageOf({ ...rules, include: [...copy] });
  await clear(place);
  await makeDirectory(root);
  await fill();
  await copyIgnored(place.root, root, copyRules, copy);
}

async function fillFromSnapshot(place: Place, tree: string): Promise<void> {
  const { root, store, rules } = place.snapshots;
  const isLinked = await linkWorktree(place.root, root, store);
  for (const folder of nestedRepositories(rules)) await cloneRepository(join(place.root, folder), join(root, folder));
  await checkOut(contextOf({ root: place.root, store, rules }), tree, root);
  if (!isLinked) await initialiseWorktree(place.root, root);
  // Git takes a submodule without even an empty folder for deleted.
  for (const path of rules.repositories.map(toRaw)) {
    const isClear = [...parentsOf(path), path].every((folder) => statOf(locate(root, folder))?.isDirectory() ?? true);
    if (isClear) mkdirSync(locate(root, path), { recursive: true });
  }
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
    if (state === undefined || state === UNFINISHED)
      await build(place, options.copy ?? [], () => fillFromSnapshot(place, tree));
    else await snapshots.restore(tree);
    await writeNote(snapshots.store, note, tree);
    return snapshots;
  });
}

/**
 * Makes `directory` a linked worktree with the files of a commit, as git checks them out, and gives their snapshot. A
 * repeat finishes an interrupted call, and leaves a finished worktree alone.
 */
export function createWorktreeAt(
  options: Omit<CreateWorktreeOptions, "tree"> & { readonly commit: string },
): Promise<string> {
  return explained(options.directory, async () => {
    const place = await placeOf(options);
    const { snapshots, note, state } = place;
    if (state !== undefined && state !== UNFINISHED) return state;
    await build(place, options.copy ?? [], async () => {
      await linkWorktree(place.root, snapshots.root, snapshots.store, options.commit);
      await checkOutCommit(place.root, snapshots.root, nestedRepositories(snapshots.rules));
    });
    const { tree } = await snapshots.take();
    await syncFiles(snapshots.root, (await snapshots.list(tree)).map(toRaw));
    await writeNote(snapshots.store, note, tree);
    return tree;
  });
}

/**
 * Removes a worktree whose content is what it was made from, or was merged without a conflict, and that holds the only
 * copy of nothing else. Commits that were made in it get a ref first. Safe to repeat.
 */
export function removeWorktree(options: RemoveWorktreeOptions): Promise<WorktreeRemoval> {
  return explained(options.directory, async () => {
    const { force, dryRun, spent } = options;
    const place = await placeOf(options);
    const { snapshots, note, state } = place;
    const { root, store, rules } = snapshots;
    const isMade = state !== undefined && state !== UNFINISHED;
    const last = isMade ? await snapshots.takeWith(state) : undefined;
    if (isMade && last) {
      const changes = (await snapshots.diff(state, last.tree)).filter(({ path }) => !isInsideGit(path));
      const only = await onlyCopies(place.root, snapshots, { ...last, changed: changes.map(({ path }) => path) });
      const isMerged = changes.length === 0 || hasNote(store, mergedNote(last.tree));
      const isSpent = only.length === 0 && (isMerged || last.tree === spent);
      if (!isSpent && !force) return { removed: false, tree: last.tree, ...(only.length > 0 && { onlyCopies: only }) };
      if (!isMerged && !dryRun) await keepOverwritten(store, last.tree);
    }
    if (dryRun) return { removed: true, ...(last && { tree: last.tree }) };
    const places = { source: place.root, worktree: root, store };
    const commits = last ? await keepCommits(places, ["", ...nestedRepositories(rules)], last.tree === spent) : [];
    for (const kept of commits) options.onCommitsKept?.(kept);
    await clear(place);
    for (const file of [join("stat-cache", cacheKeyOf(root, rules)), note]) rmSync(join(store, file), { force: true });
    return { removed: true, ...(last && { tree: last.tree }) };
  });
}
