import { lstatSync, type Stats, statSync } from "node:fs";
import { join } from "node:path";
import { setImmediate } from "node:timers/promises";
import { hasCode } from "@dogged/errors";
import type { Clock } from "@dogged/system";
import type { Coverage, Scope } from "./coverage.js";
import { isDenied, listFolder } from "./files.js";
import { realFolder } from "./find-workspace.js";
import { IGNORE_FILE } from "./ignore-files.js";
import { UNSTORED } from "./modes.js";
import { childOf, locate, parentOf, type RawPath, toText } from "./names.js";
import type { Objects } from "./objects.js";
import { identifyFile, readFile, type SkipReason } from "./read-file.js";
import { isUnchanged, loadCache, type Seen, saveCache, stamp, UNTRUSTED, unseen } from "./stat-cache.js";
import { prepareStore, scratchPath } from "./store.js";
import { encodeTree, sortKey } from "./trees.js";

export interface Skipped {
  readonly path: string;
  readonly reason: SkipReason;
}

export interface Snapshot {
  /** A git tree id. The same content gives the same id. */
  readonly tree: string;
  readonly skipped: Skipped[];
}

/** Told of each file whose content a scan adds to the store, apart from those of the root's first scan. */
export type GrowthListener = (path: string, bytes: number) => void;

export interface ScannerOptions {
  readonly root: string;
  readonly objects: Objects;
  readonly coverage: Coverage;
  readonly clock: Clock;
  /** Differs for each root and version of rules. */
  readonly cacheKey: string;
  /** Record permissions, and the content ids of files too large to store. */
  readonly exact: boolean;
  readonly onGrowth?: GrowthListener | undefined;
}

// Costs are counted in `lstat` calls.
const READ_COST = 8;
const BYTES_PER_COST = 2048;
const SAVE_COST = 256;
const COST_BETWEEN_YIELDS = 8192;
const QUIETLY = { throwIfNoEntry: false } as const;

/** Turns the files of a root into a tree, reading only what changed. Run one scan at a time. */
export class Scanner {
  readonly #options: ScannerOptions;
  #top: Seen | undefined;
  #skipped: Skipped[] = [];
  #isFirst = true;
  #now = 0;
  #cost = 0;
  #yieldAt = 0;
  /** What a new process would have to read again, because the saved cache does not know of it. */
  #unsavedCost = 0;

  constructor(options: ScannerOptions) {
    this.#options = options;
  }

  async scan(): Promise<Snapshot> {
    const { root, objects, coverage, clock, cacheKey } = this.#options;
    const cache = join(objects.store, "stat-cache", cacheKey);
    let top = this.#top;
    // After a failure, the ids in memory may name objects that were never stored.
    this.#top = undefined;
    if (!top || !objects.has(top.id)) {
      realFolder(root);
      await prepareStore(objects.store);
      top = loadCache(cache);
      if (!top || !objects.has(top.id)) top = unseen("", true);
    }
    this.#skipped = [];
    this.#isFirst = top.id === "";
    this.#now = clock.now();
    this.#cost = 0;
    this.#yieldAt = COST_BETWEEN_YIELDS;
    await this.#scanFolder(top, "", statSync(root, QUIETLY) ?? statSync(realFolder(root)), coverage.root);
    await objects.flush();
    if (this.#unsavedCost > SAVE_COST + this.#cost / 8) {
      saveCache(cache, scratchPath(objects.store), top);
      this.#unsavedCost = 0;
    }
    this.#top = top;
    return { tree: top.id, skipped: this.#skipped };
  }

  /** What the last scan found. */
  get top(): Seen | undefined {
    return this.#top;
  }

  #skip(path: RawPath, reason: SkipReason): void {
    this.#skipped.push({ path: toText(path), reason });
  }

  #stat(path: RawPath): Stats | undefined {
    try {
      return lstatSync(locate(this.#options.root, path), QUIETLY);
    } catch (error) {
      if (isDenied(error)) this.#skip(path, "unreadable");
      else if (!hasCode(error, "ENOTDIR")) throw error;
      return undefined;
    }
  }

  /** Brings the folder's children up to date, and says whether any went away. */
  #list(folder: Seen, path: RawPath, stats: Stats, scope: Scope): boolean {
    const { root, coverage } = this.#options;
    const previous = new Map(folder.children?.map((child) => [sortKey(child.name, !!child.children), child]));
    const listed: [key: string, child: Seen][] = [];
    try {
      for (const { name, isFolder } of listFolder(locate(root, path))) {
        const key = sortKey(name, isFolder);
        const known = previous.get(key);
        const isKept = isFolder || name === ".git" || name === IGNORE_FILE || (known && folder.scope === scope.key);
        if (!isKept && !coverage.coversIn(scope, childOf(path, name))) continue;
        previous.delete(key);
        listed.push([key, known ?? unseen(name, isFolder)]);
      }
      folder.scope = scope.key;
      stamp(folder, stats, this.#now);
    } catch (error) {
      if (path === "" || !(isDenied(error) || hasCode(error, "ENOENT", "ENOTDIR"))) throw error;
      if (isDenied(error)) this.#skip(path, "unreadable");
      folder.ctime = UNTRUSTED;
    }
    folder.children = listed.sort(([a], [b]) => (a < b ? -1 : 1)).map(([, child]) => child);
    return previous.size > 0;
  }

  /** `true` if it is too large to store. */
  #read(file: Seen, path: RawPath, stats: Stats): boolean {
    const { root, objects, exact, onGrowth } = this.#options;
    const reading = readFile(locate(root, path), stats, exact);
    if (reading && "body" in reading) {
      const known = file.mode === UNSTORED ? undefined : file.id;
      this.#note(file, objects.put({ type: "blob", body: reading.body }, known), reading.mode, stats);
      if (!this.#isFirst && objects.isNew(file.id)) onGrowth?.(toText(path), reading.body.length);
      return false;
    }
    if (reading?.skip === "oversized" && exact) return true;
    if (reading) this.#skip(path, reading.skip);
    forget(file);
    return false;
  }

  async #identify(file: Seen, path: RawPath, stats: Stats): Promise<void> {
    const found = await identifyFile(locate(this.#options.root, path), stats);
    if (found && "id" in found) return this.#note(file, found.id, UNSTORED, stats);
    if (found) this.#skip(path, found.skip);
    forget(file);
  }

  #note(file: Seen, id: string, mode: string, stats: Stats): void {
    file.id = id;
    file.mode = mode;
    stamp(file, stats, this.#now);
    const cost = READ_COST + stats.size / BYTES_PER_COST;
    this.#yieldAt -= cost;
    this.#unsavedCost += cost;
  }

  /** The scope of a child folder, if it is to be entered. Reports what belongs to another repository. */
  #enter(child: Seen, path: RawPath, scope: Scope): Scope | undefined {
    const { coverage } = this.#options;
    const isLaterRepository =
      child.name === ".git" &&
      path !== ".git" &&
      (scope.frozen ?? scope.current) &&
      !coverage.isCoveredRepository(parentOf(path));
    if (isLaterRepository || coverage.isRepository(path)) this.#skip(path, "nested-repository");
    return child.children && coverage.enter(scope, path);
  }

  async #scanFolder(folder: Seen, path: RawPath, stats: Stats, entered: Scope): Promise<void> {
    const { objects, coverage } = this.#options;
    const isListed = isUnchanged(folder, stats);
    const has = (name: string): boolean => !isListed || (folder.children ?? []).some((child) => child.name === name);
    const scope = coverage.open(entered, path, has);
    if (!scope) {
      this.#skip(path, "nested-repository");
      return forget(folder);
    }
    const isCurrent = isListed && folder.scope === scope.key;
    let changed = (!isCurrent && this.#list(folder, path, stats, scope)) || folder.id === "";
    const children = folder.children ?? [];
    for (const child of children) {
      const { id, mode } = child;
      const childPath = childOf(path, child.name);
      if (child.children || child.name === ".git") {
        const inner = this.#enter(child, childPath, scope);
        const found = inner && this.#stat(childPath);
        if (inner && found?.isDirectory()) await this.#scanFolder(child, childPath, found, inner);
        else forget(child);
      } else {
        // An ignore file is listed even where it ignores itself.
        const isCovered = child.name !== IGNORE_FILE || coverage.coversIn(scope, childPath);
        const found = isCovered && this.#stat(childPath);
        if (!found || found.isDirectory()) forget(child);
        else if (!isUnchanged(child, found) && this.#read(child, childPath, found))
          await this.#identify(child, childPath, found);
        if (child.mode === UNSTORED && child.id !== "") this.#skip(childPath, "oversized");
      }
      changed ||= child.id !== id || child.mode !== mode;
      // Timers, such as a lease's heartbeat, must keep running during a long scan.
      if (++this.#cost > this.#yieldAt) {
        await (objects.isFull ? objects.flush() : setImmediate());
        this.#yieldAt = this.#cost + COST_BETWEEN_YIELDS;
      }
    }
    if (!changed) return;
    const entries = children.filter((child) => child.id !== "");
    const isLeftOut = entries.length === 0 && path !== "";
    folder.id = isLeftOut ? "" : objects.put({ type: "tree", body: encodeTree(entries) }, folder.id);
  }
}

function forget(seen: Seen): void {
  seen.id = "";
  seen.ctime = UNTRUSTED;
}
