import { realpathSync } from "node:fs";
import { basename, dirname, join, relative, resolve } from "node:path";
import type { Writable } from "node:stream";
import { DoggedError, isDoggedError, messageOf } from "@dogged/errors";
import { keyedMutex } from "@dogged/locks-and-leases";
import { type Clock, ifPresent, systemClock } from "@dogged/system";
import { type ChangedFile, type ComparedContents, changedFiles, compareContents } from "./compare.js";
import { compose, edit, type FileSource, type TreePair } from "./compose.js";
import type { Context, WriteListener } from "./context.js";
import { coverageOf } from "./coverage.js";
import { type Damage, examine, rescueFrom } from "./damage.js";
import { takeWith, unseenBy } from "./ignore-changes.js";
import { ignoreFilesOnDisk } from "./ignore-files.js";
import { type Link, linkFinder } from "./links.js";
import { type MergeOptions, type MergeResult, merge } from "./merge.js";
import { type ConflictingLines, conflictingLines, type Sides } from "./merge-file.js";
import { UNSTORED } from "./modes.js";
import { isWithin, type PathsOption, parsePath, toText } from "./names.js";
import { Objects } from "./objects.js";
import { patch, writePatch } from "./patch.js";
import { type RestoreOptions, type RestoreResult, restore } from "./restore.js";
import { blocked, RootWriter } from "./root-writer.js";
import type { SnapshotRules } from "./rules.js";
import { type GrowthListener, Scanner, type Snapshot } from "./scanner.js";
import { keyOf } from "./store.js";
import { type Change, changeOf, diffTrees, EMPTY_TREE, finderIn, isTreeId, parseTree } from "./trees.js";

export interface SnapshotsOptions {
  readonly root: string;
  /** A private directory, created when first needed. Several roots and processes may share it. */
  readonly store: string;
  readonly rules: SnapshotRules;
  /** Tells how recent a file's timestamp is, so it must agree with the file system's time. */
  readonly clock?: Clock | undefined;
  /** Hears of each restore and merge that changes a file. */
  readonly onWrite?: WriteListener | undefined;
  readonly onGrowth?: GrowthListener | undefined;
}

export interface Snapshots {
  readonly root: string;
  readonly store: string;
  readonly rules: SnapshotRules;
  /** Records the covered files. What it names is durable when it resolves. */
  take(): Promise<Snapshot>;
  /** Like `take`, but a file of `tree` counts even if it has become ignored. */
  takeWith(tree: string): Promise<Snapshot>;
  /** Sorted by path. A change of the mode, or between file and link, is `modified`. */
  diff(from: string, to: string): Promise<Change[]>;
  /** The same files with their line counts, and with a move as one entry. */
  changedFiles(from: string, to: string): Promise<ChangedFile[]>;
  /** Two contents that `changedFiles` has named, and the lines in which they differ. An absent one is empty. */
  compareContents(from: string | undefined, to: string | undefined): Promise<ComparedContents>;
  /** A unified diff for `git apply`, binary files included, and files too large to store left out. */
  patch(from: string, to: string, options?: PathsOption): Promise<string>;
  /** The same patch, in the files' own encodings and of any size. `sink` is not ended. */
  writePatch(from: string, to: string, sink: Writable, options?: PathsOption): Promise<void>;
  list(tree: string): Promise<string[]>;
  /** Whether a snapshot would hold a file at this path now. */
  covers(path: string): boolean;
  links(tree: string): Promise<readonly Link[]>;
  /** Those of `paths` that were ignored when `tree` was taken, so that it says nothing of them. */
  unseen(tree: string, paths: readonly string[]): Promise<string[]>;
  /** Those of `paths` that `tree` knows and does not hold, as they are too large. */
  unstored(tree: string, paths: readonly string[]): Promise<string[]>;
  /** Stores `tree` with some files replaced. It changes nothing in the root. */
  edit(tree: string, files: Iterable<readonly [path: string, source: FileSource]>): Promise<string>;
  /** One pair that differs by what these changed, in turn, and not by what changed between them. */
  compose(pairs: readonly [TreePair, ...TreePair[]]): Promise<TreePair>;
  /** Reads all that these snapshots hold, and mends what is damaged where an intact copy is found. */
  examine(trees: Iterable<string>): Promise<Damage[]>;
  /** A file's content or a link's target; nothing for a file too large to store. */
  read(tree: string, path: string): Promise<Buffer | undefined>;
  has(tree: string): Promise<boolean>;
  /** Makes the root match `tree`, after saving all that this overwrites. Safe to repeat. */
  restore(tree: string, options?: RestoreOptions): Promise<RestoreResult>;
  /** Replaces one file atomically, keeping its mode. It takes no snapshot. */
  write(path: string, content: string | Uint8Array): Promise<void>;
  /** Brings the changes from `base` to `theirs` into the root's present files. Safe to repeat. */
  merge(options: MergeOptions): Promise<MergeResult>;
  /** The places at which one file's versions in three snapshots conflict. */
  conflictingLines(trees: Readonly<Record<keyof Sides, string>>, path: string): Promise<ConflictingLines[]>;
}

/** The real path, also of something that does not exist yet. */
export function realPath(path: string): string {
  const absolute = resolve(path);
  return ifPresent(() => realpathSync.native(absolute)) ?? join(realPath(dirname(absolute)), basename(absolute));
}

/** Gives a failure of the system a code and a hint. */
export async function explained<T>(root: string, work: () => Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (cause) {
    if (isDoggedError(cause) || !(cause instanceof Error && "syscall" in cause)) throw cause;
    throw new DoggedError("workspace-io", `A file operation for ${root} failed: ${messageOf(cause)}`, {
      hint: "Check the free space and the permissions of that path, then try again.",
      cause,
    });
  }
}

export const cacheKeyOf = (root: string, { version }: SnapshotRules): string => keyOf(root, version);

export function contextOf(options: SnapshotsOptions): Context {
  const { rules, clock = systemClock } = options;
  const root = realPath(options.root);
  const store = realPath(options.store);
  if (isWithin(root, store)) {
    throw new DoggedError("invalid-store", `The store ${store} holds the root ${root}.`, {
      hint: "Give the store a directory of its own.",
    });
  }
  const exclude = isWithin(store, root) ? [...rules.exclude, relative(root, store)] : rules.exclude;
  const coverage = coverageOf({ ...rules, exclude }, ignoreFilesOnDisk(root));
  const exact = rules.version > 1;
  const scanning = { root, coverage, clock, exact, cacheKey: cacheKeyOf(root, rules) };
  const objects = new Objects(store, exact ? rescueFrom(store, scanning) : undefined);
  const scanner = new Scanner({ ...scanning, objects, onGrowth: options.onGrowth });
  return { root, objects, coverage, scanner, rules: { ...rules, exclude }, onWrite: options.onWrite };
}

/** Reads no file and creates nothing until a method is called. Keep the result: it holds the stat cache. */
export function openSnapshots(options: SnapshotsOptions): Snapshots {
  const context = contextOf(options);
  const { root, objects, coverage, scanner } = context;
  const linksIn = linkFinder(objects);
  const queue = keyedMutex();
  const inTurn = <T>(work: () => Promise<T>): Promise<T> => queue.run(root, () => explained(root, work));

  return {
    root,
    store: objects.store,
    rules: options.rules,
    take: () => inTurn(() => scanner.scan()),
    takeWith: (tree) => inTurn(() => takeWith(context, parseTree(tree))),
    diff: async (from, to) => (await diffTrees(objects, parseTree(from), parseTree(to))).map(changeOf),
    changedFiles: (from, to) => inTurn(() => changedFiles(objects, parseTree(from), parseTree(to))),
    compareContents: (from, to) => inTurn(() => compareContents(objects, from && parseTree(from), to && parseTree(to))),
    patch: (from, to, chosen) => inTurn(() => patch(objects, { ...chosen, from, to })),
    writePatch: (from, to, sink, chosen) => inTurn(() => writePatch(objects, { ...chosen, from, to }, sink)),
    covers: (path) => coverage.covers(parsePath(path)),
    links: async (tree) => linksIn(parseTree(tree)),
    unseen: async (tree, paths) => (await unseenBy(context, parseTree(tree), paths.map(parsePath))).map(toText),
    async unstored(tree, paths): Promise<string[]> {
      const find = finderIn(objects, parseTree(tree));
      const found: string[] = [];
      for (const path of paths) if ((await find(parsePath(path)))?.mode === UNSTORED) found.push(path);
      return found;
    },
    edit: (tree, files) => inTurn(() => edit(objects, parseTree(tree), files)),
    compose: (pairs) => inTurn(() => compose(objects, pairs)),
    examine: (trees) => inTurn(() => examine(objects, [...trees].map(parseTree))),
    list: async (tree) => (await diffTrees(objects, EMPTY_TREE, parseTree(tree))).map(({ path }) => toText(path)),
    async read(tree, path): Promise<Buffer | undefined> {
      const entry = await finderIn(objects, parseTree(tree))(parsePath(path));
      return entry && entry.mode !== UNSTORED ? objects.read("blob", entry.id) : undefined;
    },
    has: async (tree) => isTreeId(tree) && objects.has(tree),
    restore: (tree, chosen = {}) => inTurn(() => restore(context, parseTree(tree), chosen)),
    write: (path, content) =>
      inTurn(() => {
        const file = parsePath(path);
        if (coverage.isOffLimits(file)) throw blocked(file, "it is excluded, or belongs to another repository");
        return RootWriter.use(root, (writer) => writer.write(file, Buffer.from(content)));
      }),
    async conflictingLines({ base, ours, theirs }, path): Promise<ConflictingLines[]> {
      const at = (tree: string): Promise<Sides["base"]> => finderIn(objects, parseTree(tree))(parsePath(path));
      return conflictingLines(objects, { base: await at(base), ours: await at(ours), theirs: await at(theirs) });
    },
    merge: (sides) =>
      inTurn(() => merge(context, { ...sides, base: parseTree(sides.base), theirs: parseTree(sides.theirs) })),
  };
}
