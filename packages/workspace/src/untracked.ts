import { recordsOf, userGit } from "./git.js";
import { gitDirectoryOf } from "./git-directory.js";
import { toText } from "./names.js";
import type { Snapshots } from "./snapshots.js";

/** The files that a snapshot would hold now, and that git does not track. Outside git, that is all of them. */
export async function untrackedFiles(snapshots: Snapshots): Promise<string[]> {
  const { root } = snapshots;
  const tracked = new Set(
    gitDirectoryOf(root) ? recordsOf(await userGit(root, ["ls-files", "-z", "--recurse-submodules"])).map(toText) : [],
  );
  // On macOS, git composes the accents of a name that the disk may hold decomposed.
  const isTracked = (path: string): boolean =>
    tracked.has(path) || (process.platform === "darwin" && tracked.has(path.normalize()));
  return (await snapshots.list((await snapshots.take()).tree)).filter((path) => !isTracked(path));
}
