import { realpathSync } from "node:fs";
import { join, relative } from "node:path";
import { hasCode } from "@dogged/errors";
import { pathSet, patternFor } from "@dogged/path-set";
import { ifReadable } from "@dogged/system";
import { z } from "zod";
import { listFolder } from "./files.js";
import { realFolder } from "./find-workspace.js";
import { gitDirectoryOf } from "./git-directory.js";
import { IGNORE_FILE, type IgnoreFiles, ignoreFilesOnDisk } from "./ignore-files.js";
import { extendChain, type IgnoreChain, isIgnored } from "./ignore-patterns.js";
import { childOf, isWithin, locate, parentOf, parentsOf, parsePath, type RawPath, toText } from "./names.js";
import { NO_REPOSITORY, type Repository, readRepository } from "./read-repository.js";

const patternsByFolder = z.array(z.object({ folder: z.string(), patterns: z.array(z.string()) }));

export const snapshotRulesSchema = z.object({
  /** Version 2 also sees nested repositories, edits of ignore files, permissions and files too large to store. */
  version: z.literal([1, 2]),
  /** Ignore patterns by the folder they apply in ("" is the root). Within a folder, the last match decides. */
  ignore: patternsByFolder,
  ignoreCase: z.boolean(),
  /** Files that git tracks although a pattern ignores them. */
  tracked: z.array(z.string()),
  /** Submodules and nested repositories whose files are left out. */
  repositories: z.array(z.string()),
  include: z.array(z.string()),
  exclude: z.array(z.string()),
  /** Version 2: the folders that held a covered file. No later ignore pattern hides anything in them. */
  folders: z.array(z.string()).optional(),
  /** Version 2: the root and each covered repository, with the patterns that come from outside its files. */
  excludes: patternsByFolder.optional(),
});

/** Which files a snapshot covers, as a JSON value. */
export type SnapshotRules = z.infer<typeof snapshotRulesSchema>;

/** The submodules and nested repositories whose files the rules cover, outermost first. */
export const nestedRepositories = ({ excludes = [] }: SnapshotRules): string[] =>
  excludes.map(({ folder }) => folder).filter(Boolean);

export interface FreezeOptions {
  /** Path-set patterns that are covered even if ignored. */
  readonly include?: readonly string[] | undefined;
  /** Root-relative folders that are never covered. */
  readonly exclude?: readonly string[] | undefined;
  /** Default: 1. */
  readonly version?: SnapshotRules["version"] | undefined;
  /** Chooses the links whose targets inside the root are covered even if ignored. */
  readonly followLink?: ((path: string) => boolean) | undefined;
}

/** One walk over the folders that are not ignored. */
class RuleReader {
  readonly ignore: SnapshotRules["ignore"] = [];
  readonly excludes: SnapshotRules["ignore"] = [];
  readonly repositories = new Set<RawPath>();
  readonly folders = new Set<RawPath>();
  readonly links: RawPath[] = [];
  readonly #files = new Set<RawPath>();
  readonly #trackedFolders = new Set<RawPath>();
  readonly #chains = new Map<RawPath, IgnoreChain | undefined>();
  readonly #root: string;
  readonly #onDisk: IgnoreFiles;
  readonly #options: { exclude: ReadonlySet<RawPath>; ignoreCase: boolean; entersRepositories: boolean };

  constructor(root: string, exclude: ReadonlySet<RawPath>, ignoreCase: boolean, entersRepositories: boolean) {
    this.#root = root;
    this.#onDisk = ignoreFilesOnDisk(root);
    this.#options = { exclude, ignoreCase, entersRepositories };
  }

  async visitRepository(folder: RawPath, { patterns, files, submodules }: Repository): Promise<void> {
    for (const file of files) this.#files.add(childOf(folder, file));
    for (const inner of new Set(files.map(parentOf)))
      for (const path of [...parentsOf(inner), inner]) this.#trackedFolders.add(childOf(folder, path));
    for (const path of submodules) this.repositories.add(childOf(folder, path));
    this.excludes.push({ folder: toText(folder), patterns: [...patterns] });
    await this.#visit(folder, undefined, patterns);
  }

  /** The tracked files that a pattern ignores. */
  hiddenFiles(): RawPath[] {
    return [...this.#files].filter((path) => this.#isHidden(path, false));
  }

  /** `outside`: the repository's own patterns, at its top level. */
  async #visit(folder: RawPath, outer: IgnoreChain | undefined, outside?: readonly string[]): Promise<void> {
    const entries = ifReadable(() => listFolder(locate(this.#root, folder))) ?? [];
    const has = (name: string): boolean => entries.some((entry) => entry.name === name);
    const mayBeRepository = !outside && has(".git") && !this.#trackedFolders.has(folder);
    const git = mayBeRepository ? ifReadable(() => gitDirectoryOf(this.#root, folder)) : undefined;
    if (git) {
      this.repositories.add(folder);
      if (!this.#options.entersRepositories || this.#onDisk.isCheckout(folder)) return;
      this.repositories.delete(folder);
      const repository = await readRepository(join(this.#root, toText(folder)), git).catch((error: unknown) => {
        // Git refuses a repository of another owner. Its files count all the same.
        if (hasCode(error, "git-failed")) return NO_REPOSITORY;
        throw error;
      });
      return this.visitRepository(folder, repository);
    }
    if (this.repositories.has(folder)) return;
    const here = [...(outside ?? []), ...(has(IGNORE_FILE) ? this.#onDisk.patternsIn(folder) : [])];
    if (here.length > 0) this.ignore.push({ folder: toText(folder), patterns: here });
    const chain = extendChain(outer, folder, here, this.#options.ignoreCase);
    this.#chains.set(folder, chain);
    for (const { name, isFolder, isLink } of entries) {
      const path = childOf(folder, name);
      if (name === ".git" || this.#options.exclude.has(path)) continue;
      if (isLink) this.links.push(path);
      if (isFolder) {
        if (!isIgnored(chain, path, true) || this.repositories.has(path)) await this.#visit(path, chain);
      } else if (!this.folders.has(folder) && !isIgnored(chain, path, false)) {
        for (const holder of parentsOf(path)) this.folders.add(holder);
      }
    }
  }

  #isHidden(path: RawPath, isFolder: boolean): boolean {
    const parent = parentOf(path);
    if (!this.#chains.has(parent)) {
      if (this.#isHidden(parent, true)) return true;
      this.#chains.set(parent, this.#chains.get(parentOf(parent)));
    }
    return isIgnored(this.#chains.get(parent), path, isFolder);
  }
}

/** A pattern for what a link leads to, if that is inside the root. */
function targetOf(root: string, link: string): string[] {
  try {
    const target = realpathSync.native(join(root, link));
    return target !== root && isWithin(target, root) ? [patternFor(relative(root, target))] : [];
  } catch (error) {
    if (hasCode(error, "ENOENT", "ENOTDIR", "ELOOP", "EACCES")) return [];
    throw error;
  }
}

/** Records the ignore rules as they are now, so that no later edit of them hides a change to a covered file. */
export async function freezeRules(directory: string, options: FreezeOptions = {}): Promise<SnapshotRules> {
  const { version = 1, followLink = (): boolean => false } = options;
  const root = realFolder(directory);
  const include = pathSet(options.include ?? []).patterns;
  const exclude = new Set(options.exclude?.map(parsePath));
  const git = gitDirectoryOf(root);
  const repository = git ? await readRepository(root, git) : NO_REPOSITORY;
  const reader = new RuleReader(root, exclude, repository.ignoreCase, version > 1);
  await reader.visitRepository("", repository);
  const targets = reader.links.map(toText).flatMap((link) => (followLink(link) ? targetOf(root, link) : []));
  return {
    version,
    ignore: reader.ignore,
    ignoreCase: repository.ignoreCase,
    tracked: reader.hiddenFiles().map(toText),
    repositories: [...reader.repositories].sort().map(toText),
    include: [...targets, ...include],
    exclude: [...exclude].map(toText),
    ...(version > 1 && { folders: [...reader.folders].map(toText), excludes: reader.excludes }),
  };
}
