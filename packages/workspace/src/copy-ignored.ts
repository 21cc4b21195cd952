import { constants, readlinkSync, symlinkSync } from "node:fs";
import { copyFile } from "node:fs/promises";
import { coverageOf, type Scope } from "./coverage.js";
import { listFolder, statOf } from "./files.js";
import { childOf, isInsideGit, locate, type RawPath } from "./names.js";
import { RootWriter } from "./root-writer.js";
import type { SnapshotRules } from "./rules.js";

/** Copies the files that `patterns` name and `rules` leave out. They may be secrets, so they bypass the store. */
export function copyIgnored(from: string, to: string, rules: SnapshotRules, patterns: string[]): Promise<void> {
  const covered = coverageOf(rules);
  const named = coverageOf({ ...rules, ignore: [{ folder: "", patterns: ["*"] }], tracked: [], include: patterns });
  return RootWriter.use(to, async (writer) => {
    const visit = async (folder: RawPath, scope: Scope): Promise<void> => {
      for (const { name, isFolder } of listFolder(locate(from, folder))) {
        const path = childOf(folder, name);
        if (isInsideGit(path)) continue;
        if (isFolder) {
          const inner = named.enter(scope, path);
          if (inner) await visit(path, inner);
        } else if (named.coversIn(scope, path) && !covered.covers(path)) {
          writer.makeParents(path);
          const [source, target] = [locate(from, path), locate(to, path)];
          const stats = statOf(target) ? undefined : statOf(source);
          if (stats?.isSymbolicLink()) symlinkSync(readlinkSync(source, "buffer"), target);
          else if (stats?.isFile())
            await copyFile(source, target, constants.COPYFILE_FICLONE | constants.COPYFILE_EXCL);
        }
      }
    };
    await visit("", named.root);
  });
}
