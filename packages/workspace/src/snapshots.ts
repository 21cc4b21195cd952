import { realpathSync } from "node:fs";
import { basename, dirname, join, relative, resolve } from "node:path";
import { DoggedError, isDoggedError, messageOf } from "@dogged/errors";
import { type Clock, systemClock } from "@dogged/system";
import type { Context } from "./context.js";
import { coverageOf } from "./coverage.js";
import { ifPresent, oneAtATime } from "./files.js";
import { type MergeOptions, type MergeResult, merge } from "./merge.js";
import { isWithin, parsePath, toText } from "./names.js";
import { Objects } from "./objects.js";
import { patch } from "./patch.js";
import { type RestoreResult, restore } from "./restore.js";
import { blocked, RootWriter } from "./root-writer.js";
import type { SnapshotRules } from "./rules.js";
import { Scanner, type Snapshot } from "./scanner.js";
import { keyOf } from "./store.js";
import { type Change, changeOf, diffTrees, EMPTY_TREE, finderIn } from "./trees.js";

export interface SnapshotsOptions {
  readonly root: string;
  /** A private directory, created when first needed. Several roots and processes may share it. */
  readonly store: string;
  readonly rules: SnapshotRules;
  /** Tells how recent a file's timestamp is, so it must agree with the file system's time. */
  readonly clock?: Clock | undefined;
}

export interface PathsOption {
  /** Exact paths of files, not patterns or folders. */
  readonly paths?: readonly string[] | undefined;
}

export interface Snapshots {
  readonly root: string;
  readonly store: string;
  readonly rules: SnapshotRules;
  /** Records the covered files. What it names is durable when it resolves. */
  take(): Promise<Snapshot>;
  /** Sorted by path. A change of the executable bit, or between file and link, is `modified`. */
  diff(from: string, to: string): Promise<Change[]>;
  /** A unified diff for `git apply`, binary files included. */
  patch(from: string, to: string, options?: PathsOption): Promise<string>;
  list(tree: string): Promise<string[]>;
  /** A file's content or a link's target. */
  read(tree: string, path: string): Promise<Buffer | undefined>;
  has(tree: string): Promise<boolean>;
  /** Makes the root match `tree`, after saving all that this overwrites. Safe to repeat. */
  restore(tree: string, options?: PathsOption): Promise<RestoreResult>;
  /** Replaces one file atomically, keeping its mode. It takes no snapshot. */
  write(path: string, content: string | Uint8Array): Promise<void>;
  /** Brings the changes from `base` to `theirs` into the root's present files. Safe to repeat. */
  merge(options: MergeOptions): Promise<MergeResult>;
}

const TREE_ID = /^[0-9a-f]{40}$/;

export function parseTree(tree: string): string {
  if (TREE_ID.test(tree)) return tree;
  throw new DoggedError("invalid-tree", `${JSON.stringify(tree)} is not the id of a snapshot.`, {
    hint: "Pass the 40 hexadecimal digits that take() returned as tree.",
  });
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

/** Reads no file and creates nothing until a method is called. Keep the result: it holds the stat cache. */
export function openSnapshots(options: SnapshotsOptions): Snapshots {
  const { rules, clock = systemClock } = options;
  const root = realPath(options.root);
  const store = realPath(options.store);
  if (isWithin(root, store)) {
    throw new DoggedError("invalid-store", `The store ${store} holds the root ${root}.`, {
      hint: "Give the store a directory of its own.",
    });
  }
  const exclude = isWithin(store, root) ? [...rules.exclude, relative(root, store)] : rules.exclude;
  const coverage = coverageOf({ ...rules, exclude });
  const objects = new Objects(store);
  const scanner = new Scanner({ root, objects, coverage, clock, cacheKey: keyOf(root, rules) });
  const context: Context = { root, objects, coverage, scanner };
  const queue = oneAtATime();
  const inTurn = <T>(work: () => Promise<T>): Promise<T> => queue(() => explained(root, work));

  return {
    root,
    store,
    rules,
    take: () => inTurn(() => scanner.scan()),
    diff: async (from, to) => (await diffTrees(objects, parseTree(from), parseTree(to))).map(changeOf),
    patch: (from, to, { paths } = {}) =>
      inTurn(() => patch(objects, parseTree(from), parseTree(to), paths?.map(parsePath))),
    list: async (tree) => (await diffTrees(objects, EMPTY_TREE, parseTree(tree))).map(({ path }) => toText(path)),
    async read(tree, path): Promise<Buffer | undefined> {
      const entry = await finderIn(objects, parseTree(tree))(parsePath(path));
      return entry && objects.read("blob", entry.id);
    },
    has: async (tree) => TREE_ID.test(tree) && objects.has(tree),
    restore: (tree, { paths } = {}) => inTurn(() => restore(context, parseTree(tree), paths?.map(parsePath))),
    write: (path, content) =>
      inTurn(() => {
        const file = parsePath(path);
        if (coverage.isOffLimits(file)) throw blocked(file, "it is excluded, or belongs to another repository");
        return RootWriter.use(root, (writer) => writer.write(file, Buffer.from(content)));
      }),
    merge: ({ base, theirs, dryRun }) =>
      inTurn(() => merge(context, { base: parseTree(base), theirs: parseTree(theirs), dryRun })),
  };
}
