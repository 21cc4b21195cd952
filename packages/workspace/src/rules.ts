import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { pathSet } from "@dogged/path-set";
import { z } from "zod";
import { ifPresent, isDenied, listFolder, statOf } from "./files.js";
import { realFolder } from "./find-workspace.js";
import { recordsOf, userGit } from "./git.js";
import { type GitDirectory, gitDirectoryOf } from "./git-directory.js";
import { extendChain, type IgnoreChain, isIgnored, readPatterns } from "./ignore-patterns.js";
import { childOf, locate, parentOf, parentsOf, parsePath, type RawPath, toText } from "./names.js";

export const snapshotRulesSchema = z.object({
  version: z.literal(1),
  /** Ignore patterns by the folder they apply in ("" is the root). Within a folder, the last match decides. */
  ignore: z.array(z.object({ folder: z.string(), patterns: z.array(z.string()) })),
  ignoreCase: z.boolean(),
  /** Files that git tracks although a pattern ignores them. */
  tracked: z.array(z.string()),
  /** Submodules and nested repositories. */
  repositories: z.array(z.string()),
  include: z.array(z.string()),
  exclude: z.array(z.string()),
});

/** Which files a snapshot covers, as a JSON value. */
export type SnapshotRules = z.infer<typeof snapshotRulesSchema>;

export interface FreezeOptions {
  /** Path-set patterns that are covered even if ignored. */
  readonly include?: readonly string[] | undefined;
  /** Root-relative folders that are never covered. */
  readonly exclude?: readonly string[] | undefined;
}

interface Repository {
  readonly patterns: readonly string[];
  readonly ignoreCase: boolean;
  readonly files: readonly RawPath[];
  readonly submodules: readonly RawPath[];
}

const NO_REPOSITORY: Repository = { patterns: ["node_modules"], ignoreCase: false, files: [], submodules: [] };

/** Like git, this goes on without what it may not read. A snapshot reports such paths. */
function ifReadable<T>(work: () => T): T | undefined {
  try {
    return ifPresent(work);
  } catch (error) {
    if (isDenied(error)) return undefined;
    throw error;
  }
}

async function readRepository(root: string, { common }: GitDirectory): Promise<Repository> {
  const setting = async (type: string, name: string): Promise<string | undefined> =>
    recordsOf(await userGit(root, ["config", "-z", type, "--get", name], { accept: (code) => code === 1 }))[0];
  const [index, excludesFile, ignoreCase] = await Promise.all([
    userGit(root, ["ls-files", "--stage", "-z"]).then(recordsOf),
    setting("--path", "core.excludesFile"),
    setting("--bool", "core.ignoreCase"),
  ]);
  const fallback = join(process.env.XDG_CONFIG_HOME || join(homedir(), ".config"), "git", "ignore");
  const global = excludesFile === "" ? [] : [resolve(root, excludesFile ? toText(excludesFile) : fallback)];
  const paths = (submodules: boolean): RawPath[] =>
    index.filter((line) => line.startsWith("160000") === submodules).map((line) => line.slice(line.indexOf("\t") + 1));
  return {
    patterns: [...global, join(common, "info", "exclude")].flatMap(
      (file) => ifReadable(() => readPatterns(file)) ?? [],
    ),
    ignoreCase: ignoreCase === "true",
    files: paths(false),
    submodules: paths(true),
  };
}

/** Records the ignore rules as they are now, so that a later edit of them neither hides nor reveals a file. */
export async function freezeRules(directory: string, options: FreezeOptions = {}): Promise<SnapshotRules> {
  const root = realFolder(directory);
  const include = options.include?.length ? [...pathSet([...options.include]).patterns] : [];
  const exclude = new Set(options.exclude?.map(parsePath));
  const git = gitDirectoryOf(root);
  const { patterns, ignoreCase, files, submodules } = git ? await readRepository(root, git) : NO_REPOSITORY;
  const trackedFolders = new Set([...new Set(files.map(parentOf))].flatMap((path) => [...parentsOf(path), path]));
  const repositories = new Set(submodules);
  const ignore: SnapshotRules["ignore"] = [];
  const chains = new Map<RawPath, IgnoreChain | undefined>();

  const visit = (folder: RawPath, outer: IgnoreChain | undefined): void => {
    const entries = ifReadable(() => listFolder(locate(root, folder))) ?? [];
    const has = (name: string): boolean => entries.some((entry) => entry.name === name);
    if (folder !== "" && has(".git") && !trackedFolders.has(folder) && ifReadable(() => gitDirectoryOf(root, folder))) {
      repositories.add(folder);
      return;
    }
    const file = locate(root, childOf(folder, ".gitignore"));
    const own = has(".gitignore") ? ifReadable(() => (statOf(file)?.isFile() ? readPatterns(file) : [])) : [];
    const here = [...(folder === "" ? patterns : []), ...(own ?? [])];
    if (here.length > 0) ignore.push({ folder: toText(folder), patterns: here });
    const chain = extendChain(outer, folder, here, ignoreCase);
    chains.set(folder, chain);
    for (const { name, isFolder } of entries) {
      const path = childOf(folder, name);
      if (!isFolder || name === ".git" || exclude.has(path) || repositories.has(path)) continue;
      if (!isIgnored(chain, path, true)) visit(path, chain);
    }
  };
  visit("", undefined);

  const isHidden = (path: RawPath, isFolder: boolean): boolean => {
    const parent = parentOf(path);
    if (!chains.has(parent)) {
      if (isHidden(parent, true)) return true;
      chains.set(parent, chains.get(parentOf(parent)));
    }
    return isIgnored(chains.get(parent), path, isFolder);
  };
  return {
    version: 1,
    ignore,
    ignoreCase,
    tracked: [...new Set(files.filter((path) => isHidden(path, false)))].map(toText),
    repositories: [...repositories].sort().map(toText),
    include,
    exclude: [...exclude].map(toText),
  };
}
