import { basename, join } from "node:path";
import { INTERIM_SUBJECT } from "./commits.js";
import { gitLines, gitLog, headOf } from "./git.js";
import { gitDirectoryOf, readLine } from "./git-directory.js";
import { keyOf } from "./store.js";
import { START_FILE } from "./worktree-git.js";

/** Commits that were made in a worktree, and that now hang on a ref outside it. */
export interface KeptCommits {
  /** The folder of the repository that has the ref. */
  readonly repository: string;
  readonly ref: string;
}

const FROM_FOLDER = ["-c", "protocol.file.allow=always", "-c", "protocol.version=2"];
const FETCH = ["fetch", "--quiet", "--no-tags", "--no-write-fetch-head", "--no-recurse-submodules"];

/** The commits that only this checkout leads to. A linked worktree shares its branches and its stash. */
async function tipsOf(checkout: string): Promise<string[]> {
  const git = gitDirectoryOf(checkout);
  const head = await headOf(checkout);
  if (!git || !head) return [];
  const own = ["for-each-ref", "--format=%(objectname)", "refs/heads", "refs/stash"];
  // Newest first, so the entry after a checkout or a reset is the commit that it left.
  const moves = await gitLog(checkout, "--walk-reflogs", "--format=%H %gs", "HEAD");
  const left = moves
    .filter((_, at) => /^\w+ (checkout|reset):/.test(moves[at - 1] ?? ""))
    .map((line) => line.split(" ", 1)[0] ?? "");
  const tips = new Set([head, ...(git.own === git.common ? await gitLines(checkout, own) : []), ...left]);
  tips.delete(readLine(join(git.own, START_FILE)) ?? "");
  return [...tips];
}

/**
 * Puts a ref under `refs/dogged/` on each commit that would go with the worktree: in the repository that its checkout
 * was made from, or in the store if there is none. `folders` are the checkouts in it; "" is the worktree itself.
 * If its work `isSpent`, so is a commit that only carried that work.
 */
export async function keepCommits(
  places: { readonly source: string; readonly worktree: string; readonly store: string },
  folders: readonly string[],
  isSpent: boolean,
): Promise<KeptCommits[]> {
  const { source, worktree, store } = places;
  const name =
    basename(worktree)
      .replace(/[^\w-]+/g, "-")
      .slice(0, 100) || keyOf(worktree);
  const kept: KeptCommits[] = [];
  for (const folder of folders) {
    const checkout = join(worktree, folder);
    const repository = gitDirectoryOf(join(source, folder)) ? join(source, folder) : store;
    const git = (...args: string[]): Promise<string[]> =>
      gitLines(repository, repository === store ? ["--git-dir=.", ...args] : args);
    const isShared = gitDirectoryOf(checkout)?.common === gitDirectoryOf(repository)?.common;
    for (const tip of await tipsOf(checkout)) {
      if (!isShared) await git(...FROM_FOLDER, ...FETCH, checkout, tip);
      const ref = `refs/dogged/${name}/${tip.slice(0, 12)}`;
      const holders = await git("for-each-ref", "--format=%(refname)", "--contains", tip);
      const mayGo = isSpent && holders.length === 0;
      if (mayGo && (await gitLog(checkout, "-1", "--format=%s", tip))[0] === INTERIM_SUBJECT) continue;
      if (holders.length === 0) await git("update-ref", ref, tip);
      if (holders.every((holder) => holder === ref)) kept.push({ repository, ref });
    }
  }
  return kept;
}
