import type { Stats } from "node:fs";
import type { Context } from "./context.js";
import { isDenied, listFolder, statOf } from "./files.js";
import { UNSTORED } from "./modes.js";
import { childOf, locate, nameOf, parentOf, type RawPath } from "./names.js";
import { readFile, type SkipReason } from "./read-file.js";
import { type Edits, type Entry, editTree, finderIn } from "./trees.js";

/** What is on disk where a file is to go. */
export interface OnDisk {
  /** The file or link at the path itself. */
  readonly entry: Entry | undefined;
  /** What must go before a file can be written here: a file where a folder is needed, or the contents of a folder. */
  readonly inTheWay: readonly RawPath[];
  /** Something at the path or in its way that no snapshot can hold. */
  readonly blocker: { readonly path: RawPath; readonly reason: SkipReason | "excluded" } | undefined;
}

/** Looks at the places that a restore or merge will touch, and stores what the snapshot of now does not cover. */
export class Survey {
  readonly #context: Context;
  readonly #tree: string;
  readonly #find: (path: RawPath) => Promise<Entry | undefined>;
  readonly #uncovered: Edits = new Map();
  readonly #names = new Map<RawPath, Set<RawPath>>();

  constructor(context: Context, tree: string) {
    this.#context = context;
    this.#tree = tree;
    this.#find = finderIn(context.objects, tree);
  }

  /** The snapshot of now, with the uncovered files found so far. */
  before(): Promise<string> {
    return editTree(this.#context.objects, this.#tree, this.#uncovered);
  }

  /** Only for a file that is to be written does it matter what is in the way. */
  async inspect(path: RawPath, forWriting: boolean): Promise<OnDisk> {
    const covered = await this.#find(path);
    if (covered) return { entry: covered, inTheWay: [], blocker: undefined };
    const inTheWay: RawPath[] = [];
    try {
      const found = this.#descend(path);
      const isExact = found?.path === path && !found.stats.isDirectory();
      if (found && (isExact || forWriting)) {
        const blocker = await this.#capture(found.path, found.stats, inTheWay);
        // A pipe or socket in a file's place has no content to lose.
        if (isExact && blocker?.reason === "special") return { entry: undefined, inTheWay, blocker: undefined };
        if (blocker || isExact) return { entry: this.#uncovered.get(path), inTheWay: [], blocker };
      }
      return { entry: undefined, inTheWay, blocker: undefined };
    } catch (error) {
      if (!isDenied(error)) throw error;
      return { entry: undefined, inTheWay, blocker: { path, reason: "unreadable" } };
    }
  }

  /** Follows real folders towards `path`, and returns what is there or what ends the way early. */
  #descend(path: RawPath): { path: RawPath; stats: Stats } | undefined {
    let found: { path: RawPath; stats: Stats } | undefined;
    for (const name of path.split("/")) {
      if (found && !found.stats.isDirectory()) break;
      const next = childOf(found?.path ?? "", name);
      const stats = statOf(locate(this.#context.root, next));
      if (!stats) return undefined;
      found = { path: this.#spelling(next, stats), stats };
    }
    return found;
  }

  /** A file system that ignores case or Unicode form answers to names that it does not list. */
  #spelling(path: RawPath, { ino }: Stats): RawPath {
    const { root } = this.#context;
    const folder = parentOf(path);
    const names = this.#names.get(folder) ?? new Set(listFolder(locate(root, folder)).map(({ name }) => name));
    this.#names.set(folder, names);
    if (names.has(nameOf(path))) return path;
    const siblings = [...names].map((name) => childOf(folder, name));
    return siblings.find((sibling) => statOf(locate(root, sibling))?.ino === ino) ?? path;
  }

  async #capture(path: RawPath, stats: Stats, files: RawPath[]): Promise<OnDisk["blocker"]> {
    const { root, objects, coverage, rules } = this.#context;
    if (nameOf(path) === ".git" || coverage.isRepository(path)) return { path, reason: "nested-repository" };
    if (coverage.isOffLimits(path)) return { path, reason: "excluded" };
    if (stats.isDirectory()) {
      for (const { name } of listFolder(locate(root, path))) {
        const inner = statOf(locate(root, childOf(path, name)));
        const blocker = inner && (await this.#capture(childOf(path, name), inner, files));
        if (blocker) return blocker;
      }
      return undefined;
    }
    const covered = await this.#find(path);
    if (covered?.mode === UNSTORED) return { path, reason: "oversized" };
    if (!this.#uncovered.has(path) && !covered) {
      const reading = readFile(locate(root, path), stats, rules.version > 1);
      if (!reading) return undefined;
      if ("skip" in reading) return { path, reason: reading.skip };
      this.#uncovered.set(path, { mode: reading.mode, id: objects.put({ type: "blob", body: reading.body }) });
      if (objects.isFull) await objects.flush();
    }
    files.push(path);
    return undefined;
  }
}
