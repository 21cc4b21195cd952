// An agent that is started in a folder of the project obeys the settings there, so those are guarded at every depth.
import { readdirSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { ifPresent } from "@dogged/system";
import { isRemadeFolder } from "@dogged/workspace";
import { entryAt, holds } from "./paths.js";

export interface Search {
  /** The names that settings have, as files or as folders. */
  readonly names: readonly string[];
  /** What is not searched. */
  readonly except: readonly string[];
}

/** A file's number survives a rename of the folder above it, which a mount does not prevent. */
export interface Found {
  readonly path: string;
  readonly inode: number | undefined;
  readonly parentInode: number | undefined;
}

const entriesIn = (folder: string): readonly { name: string; isDirectory(): boolean }[] =>
  ifPresent(() => readdirSync(folder, { withFileTypes: true }), "ENOTDIR", "EACCES") ?? [];

/** The settings and the other checkouts below the workspace's top level. Dependencies and build output are left out. */
export function findNested(workspace: string, { names, except }: Search): { settings: Found[]; checkouts: string[] } {
  const [settings, checkouts]: [Found[], string[]] = [[], []];
  const folders = [workspace];
  for (const folder of folders) {
    for (const entry of entriesIn(folder)) {
      const isSetting = names.includes(entry.name);
      if (!isSetting && !entry.isDirectory() && entry.name !== ".git") continue;
      const path = join(folder, entry.name);
      if (except.includes(path)) continue;
      if (entry.name === ".git") checkouts.push(folder);
      else if (!isSetting && !isRemadeFolder(workspace, relative(workspace, path))) folders.push(path);
      else if (isSetting && folder !== workspace)
        settings.push({ path, inode: entryAt(path)?.ino, parentInode: entryAt(folder)?.ino });
    }
  }
  return { settings, checkouts };
}

export type Nested = Search & ReturnType<typeof findNested>;

/** The settings that have appeared since `before`. Those in a new checkout may be the user's, or a mere copy. */
export function madeSince(workspace: string, before: Nested): { path: string; isInNewCheckout: boolean }[] {
  const now = findNested(workspace, before);
  const newCheckouts = now.checkouts.filter((folder) => folder !== workspace && !before.checkouts.includes(folder));
  const isKnown = ({ path, inode, parentInode }: Found): boolean =>
    before.settings.some((old) => old.inode === inode || (old.path === path && old.parentInode === parentInode));
  // An empty folder may be the placeholder of a sandbox that works there.
  const isEmpty = (path: string): boolean => Boolean(entryAt(path)?.isDirectory()) && entriesIn(path).length === 0;
  return now.settings
    .filter((found) => !isKnown(found) && !isEmpty(found.path))
    .map(({ path }) => ({ path, isInNewCheckout: newCheckouts.some((folder) => holds(folder, dirname(path))) }));
}
