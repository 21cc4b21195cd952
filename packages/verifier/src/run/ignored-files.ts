// The files that no snapshot holds. Their times only ever lead to a concern or a probe.

import { type Dirent, existsSync, lstatSync, readdirSync, type Stats } from "node:fs";
import { join, posix } from "node:path";
import { setImmediate } from "node:timers/promises";
import { ifReadable } from "@dogged/system";
import { ignoredFiles, type Snapshots } from "@dogged/workspace";

const DEPENDENCIES = /^(node_modules|bower_components|vendor|deps|Pods|\.yarn|\.bundle|\.tox|\.nox)$/;
const CACHE_FOLDER =
  /^(__pycache__|\.(\w+[_-])?cache|\.vite(-temp|st)?|\.tmp|\.turbo|\.nx|\.gradle|\.hypothesis|\.nyc_output|coverage|htmlcov|\.pnpm-store)$/;
const CACHE_FILE = /^(\.DS_Store|\.coverage|\.\w+cache)$|\.(pyc|pyo|log|tsbuildinfo)$/;
/** What a package manager writes once it has installed all, or one package. */
const INSTALL_RECORD =
  /^(\.package-lock\.json|\.modules\.yaml|\.yarn-(integrity|state\.yml)|RECORD|installed\.json|modules\.txt|pyvenv\.cfg)$/;
/** A package manager links programs and runs install scripts around the time of its record. */
const INSTALL_SLACK_MS = 2000;

export interface IgnoredFiles {
  /** The folders of installed dependencies. */
  readonly dependencies: readonly string[];
  /** The rest, without caches. */
  readonly files: readonly string[];
}

export const isCache = (name: string): boolean => CACHE_FOLDER.test(name) || CACHE_FILE.test(name);

export const entriesOf = (folder: string): Dirent[] =>
  ifReadable(() => readdirSync(folder, { withFileTypes: true })) ?? [];

export function findIgnored(snapshots: Snapshots): IgnoredFiles {
  const dependencies: string[] = [];
  const has = (folder: string, name: string): boolean => existsSync(join(snapshots.root, folder, name));
  const enters = (folder: string): boolean => {
    const name = posix.basename(folder);
    const isInstalled = (DEPENDENCIES.test(name) || has(folder, "pyvenv.cfg")) && !snapshots.covers(`${folder}/-`);
    if (isInstalled) dependencies.push(folder);
    const isCheckout = has(folder, ".git") && !snapshots.covers(`${folder}/-`);
    return !isInstalled && !isCheckout && !isCache(name) && !has(folder, "CACHEDIR.TAG");
  };
  const files = ignoredFiles(snapshots, enters).filter((path) => !isCache(posix.basename(path)));
  return { dependencies, files };
}

/** A new hard link, as pnpm makes for another project, changes a file's ctime and not the file. */
const changedAt = ({ mtimeMs, ctimeMs, nlink }: Stats): number => (nlink > 1 ? mtimeMs : Math.max(mtimeMs, ctimeMs));

export function changedSince(root: string, paths: readonly string[], since: number): string[] {
  return paths.filter((path) => {
    const stats = ifReadable(() => lstatSync(join(root, path)));
    return stats !== undefined && changedAt(stats) > since;
  });
}

/** The installed files that changed after `since` and after the last install. Without `since`, an install must be on record. */
export async function editedDependencies(
  root: string,
  folder: string,
  since: number | undefined,
  signal: AbortSignal,
): Promise<string[]> {
  const changed = new Map<string, number>();
  let installedAt: number | undefined;
  const open = [folder];
  for (let current = open.pop(); current !== undefined && !signal.aborted; current = open.pop()) {
    for (const entry of entriesOf(join(root, current)).filter(({ name }) => !isCache(name))) {
      const path = `${current}/${entry.name}`;
      const stats = entry.isDirectory() ? undefined : ifReadable(() => lstatSync(join(root, path)));
      if (entry.isDirectory()) open.push(path);
      else if (stats && INSTALL_RECORD.test(entry.name)) installedAt = Math.max(installedAt ?? 0, changedAt(stats));
      else if (stats && changedAt(stats) > (since ?? 0)) changed.set(path, changedAt(stats));
    }
    await setImmediate();
  }
  const isFresh = installedAt !== undefined && installedAt > (since ?? 0);
  const after = isFresh ? (installedAt ?? 0) + INSTALL_SLACK_MS : (since ?? Infinity);
  return [...changed].flatMap(([path, at]) => (at > after ? [path] : [])).sort();
}
