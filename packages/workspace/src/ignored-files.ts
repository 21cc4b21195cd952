// The files of a worktree that no snapshot covers: those that it is given, and those that work leaves in it.

import { constants, readlinkSync, symlinkSync } from "node:fs";
import { copyFile } from "node:fs/promises";
import { ifReadable } from "@dogged/system";
import { coverageOf, type Scope } from "./coverage.js";
import { listFolder, statOf } from "./files.js";
import { ignoreFilesOnDisk } from "./ignore-files.js";
import { extendChain, isIgnored, readPatterns } from "./ignore-patterns.js";
import { childOf, isInsideGit, locate, nameOf, parentOf, parentsOf, type RawPath, toRaw, toText } from "./names.js";
import { identifyFile } from "./read-file.js";
import { RootWriter } from "./root-writer.js";
import type { SnapshotRules } from "./rules.js";

const INCLUDE_FILE = ".worktreeinclude";

/** Dependencies, caches and build output, which a known tool makes again. */
const REMADE_FOLDER =
  /^(node_modules|bower_components|\.?venv|\.tox|\.nox|\.bundle|\.yarn|\.pnpm-store|\.gradle|\.terraform|\.dart_tool|\.build|\.next|\.nuxt|\.svelte-kit|\.turbo|\.nx|\.vite|\.angular|htmlcov|\.nyc_output|\.hypothesis|__pycache__|\.(\w+[_-])?cache|.+\.egg-info)$/;
const REMADE_FILE =
  /^(\.DS_Store|\.coverage|\.\w+cache|\.pnp\..+|node_modules)$|\.(pyc|pyo|o|so|dylib|class|tsbuildinfo)$/;
/** People use these names too, so they count only at the root or beside a manifest. */
const OUTPUT_FOLDER = /^(vendor|deps|Pods|dist|build|_build|target|obj|coverage)$/;
const MANIFEST =
  /^(package\.json|Cargo\.toml|go\.mod|composer\.json|Gemfile|Podfile|mix\.exs|pyproject\.toml|setup\.py|pom\.xml|build\.gradle.*|Makefile|CMakeLists\.txt|.+\.[cf]sproj)$/;
const REMADE_MARKS = ["CACHEDIR.TAG", "pyvenv.cfg"];

/** Every file and link that the rules leave out, apart from the folders that `enters` refuses. */
function ignoredFilesIn(root: string, rules: SnapshotRules, enters: (folder: RawPath) => boolean): RawPath[] {
  const coverage = coverageOf(rules, ignoreFilesOnDisk(root));
  const excluded = new Set(rules.exclude.map(toRaw));
  const found: RawPath[] = [];
  const visit = (folder: RawPath, entered: Scope | undefined): void => {
    const entries = ifReadable(() => listFolder(locate(root, folder))) ?? [];
    const scope = entered && coverage.open(entered, folder, (name) => entries.some((entry) => entry.name === name));
    for (const { name, isFolder } of entries) {
      const path = childOf(folder, name);
      if (isInsideGit(path) || excluded.has(path)) continue;
      if (isFolder && enters(path)) visit(path, scope && coverage.enter(scope, path));
      else if (!isFolder && !(scope && coverage.coversIn(scope, path))) found.push(path);
    }
  };
  visit("", coverage.root);
  return found;
}

/** The files and links that snapshots leave out. `enters` is asked of every folder, covered or not. */
export function ignoredFiles(
  { root, rules }: { readonly root: string; readonly rules: SnapshotRules },
  enters: (folder: string) => boolean,
): string[] {
  return ignoredFilesIn(root, rules, (folder) => enters(toText(folder))).map(toText);
}

function namedByPatterns(root: string, rules: SnapshotRules, patterns: readonly string[]): RawPath[] {
  if (patterns.length === 0) return [];
  const everything = [{ folder: "", patterns: ["*"] }];
  const named = coverageOf({
    ...rules,
    version: 1,
    ignore: everything,
    excludes: [],
    tracked: [],
    include: [...patterns],
  });
  const reaches = (folder: RawPath): boolean =>
    [...parentsOf(folder), folder].reduce<Scope | undefined>(
      (scope, next) => scope && named.enter(scope, next),
      named.open(named.root, ""),
    ) !== undefined;
  return ignoredFilesIn(root, rules, reaches).filter((path) => named.covers(path));
}

/** The file is written like `.gitignore`. It reaches into `node_modules` only if it has that name. */
function namedByIncludeFile(root: string, rules: SnapshotRules): RawPath[] {
  const patterns = readPatterns(locate(root, INCLUDE_FILE));
  if (patterns.length === 0) return [];
  const chain = extendChain(undefined, "", patterns, rules.ignoreCase);
  const onDisk = ignoreFilesOnDisk(root);
  const namesModules = patterns.some((pattern) => pattern.includes("node_modules"));
  const enters = (folder: RawPath): boolean =>
    (namesModules || nameOf(folder) !== "node_modules") && !onDisk.isCheckout(folder);
  return ignoredFilesIn(root, rules, enters).filter(
    (path) => isIgnored(chain, path, false) || parentsOf(path).some((folder) => isIgnored(chain, folder, true)),
  );
}

/** Copies the ignored files that `patterns` or `.worktreeinclude` name. They may be secrets, so they bypass the store. */
export function copyIgnored(
  from: string,
  to: string,
  rules: SnapshotRules,
  patterns: readonly string[],
): Promise<void> {
  return RootWriter.use(to, async (writer) => {
    for (const path of [...namedByPatterns(from, rules, patterns), ...namedByIncludeFile(from, rules)]) {
      writer.makeParents(path);
      const [source, target] = [locate(from, path), locate(to, path)];
      const stats = statOf(target) ? undefined : statOf(source);
      if (stats?.isSymbolicLink()) symlinkSync(readlinkSync(source, "buffer"), target);
      else if (stats?.isFile()) await copyFile(source, target, constants.COPYFILE_FICLONE | constants.COPYFILE_EXCL);
    }
  });
}

/** `undefined` if there is nothing to lose at that path. */
export async function contentIdAt(root: string, path: RawPath): Promise<string | undefined> {
  const stats = ifReadable(() => statOf(locate(root, path)));
  const found = stats && (await identifyFile(locate(root, path), stats));
  if (!found || "id" in found) return found?.id;
  return found.skip === "special" ? undefined : found.skip;
}

function isRemade(root: string, folder: RawPath): boolean {
  const isPackage = (parent: RawPath): boolean =>
    parent === "" || listFolder(locate(root, parent)).some(({ name }) => MANIFEST.test(name));
  return (
    REMADE_FOLDER.test(nameOf(folder)) ||
    (OUTPUT_FOLDER.test(nameOf(folder)) && isPackage(parentOf(folder))) ||
    REMADE_MARKS.some((mark) => ifReadable(() => statOf(locate(root, childOf(folder, mark)))))
  );
}

/** Whether a folder of `root` holds dependencies, caches or build output, which a known tool makes again. */
export const isRemadeFolder = (root: string, folder: string): boolean => isRemade(root, toRaw(folder));

/** The ids of the ignored files that no known tool makes again, by path. */
export async function ignoredWork(root: string, rules: SnapshotRules): Promise<Map<RawPath, string>> {
  const work = new Map<RawPath, string>();
  for (const path of ignoredFilesIn(root, rules, (folder) => !isRemade(root, folder))) {
    const id = REMADE_FILE.test(nameOf(path)) ? undefined : await contentIdAt(root, path);
    if (id) work.set(path, id);
  }
  return work;
}
