import { existsSync, readFileSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { ifPresent } from "@dogged/system";
import { type Location, locate, type RawPath, toText } from "./names.js";

export interface GitDirectory {
  /** Holds this checkout's HEAD, index and reflog. */
  readonly own: string;
  /** Holds what all worktrees share. */
  readonly common: string;
}

/** The content of a one-line file, if there is one. */
export function readLine(location: Location): string | undefined {
  return ifPresent(() => readFileSync(location, "utf8"))?.replace(/[\r\n]+$/, "");
}

/** The repository whose top level is exactly this folder, if any. */
export function gitDirectoryOf(root: string, folder: RawPath = ""): GitDirectory | undefined {
  const dotGit = locate(root, folder === "" ? ".git" : `${folder}/.git`);
  const stats = ifPresent(() => statSync(dotGit, { throwIfNoEntry: false }));
  if (!stats) return undefined;
  const target = stats.isFile() ? /^gitdir: (.+)$/s.exec(readLine(dotGit) ?? "")?.[1] : ".git";
  if (target === undefined) return undefined;
  const own = resolve(root, toText(folder), target);
  if (!ifPresent(() => statSync(join(own, "HEAD")))) return undefined;
  const link = join(own, "commondir");
  // Each snapshot asks, and an error costs more than a look.
  return { own, common: resolve(own, (existsSync(link) && readLine(link)) || ".") };
}
