import { join } from "node:path";
import { gitLines, MAY_SAY_NO, recordsOf, userGit } from "./git.js";
import { gitDirectoryOf } from "./git-directory.js";
import { parsePath, type RawPath } from "./names.js";
import { type HeadMark, historySince, mergingIn, type ReflogEntry } from "./reflog.js";

/** Entries that record a commit of files that were already in the checkout, or that the worker picked. */
const COMMITS = /^(commit( \((initial|amend|cherry-pick)\))?|revert|am|cherry-pick):(?! fast-forward$)/;
/** Entries that make a commit out of other commits. */
const COMBINES =
  /^commit \(merge\):|^(merge|pull)\b.*: Merge made by |^(rebase|pull)\b.*? \((pick|reword|edit|squash|fixup|continue|merge)\):/;

async function changedBetween(root: string, from: string | undefined, to: string): Promise<RawPath[]> {
  if (from === to) return [];
  const args = from ? ["diff-tree", "--no-renames", from] : ["ls-tree"];
  return recordsOf(await userGit(root, [...args.slice(0, 1), "-r", "-z", "--name-only", ...args.slice(1), to]));
}

/** Returns a function that goes back from a commit, through those made here, to the ones that were not. */
async function foundationsFinder(root: string, entries: readonly ReflogEntry[]): Promise<(commit: string) => string[]> {
  const made = entries.filter(({ message }) => COMMITS.test(message) || COMBINES.test(message));
  const parents = new Map<string, string[]>();
  if (made.length > 0) {
    const input = made.map(({ to }) => `${to}\n`).join("");
    for (const line of await gitLines(root, ["rev-list", "--no-walk", "--parents", "--stdin"], { input })) {
      const [commit = "", ...rest] = line.split(" ");
      parents.set(commit, rest);
    }
  }
  // An amended commit builds on the one it replaces, not on that one's parent.
  for (const { from, to, message } of made) if (from && message.startsWith("commit (amend)")) parents.set(to, [from]);
  return (commit) => {
    const reached = new Set([commit]);
    for (const next of reached) for (const parent of parents.get(next) ?? []) reached.add(parent);
    return [...reached].filter((candidate) => !parents.has(candidate));
  };
}

async function replacedIn(root: string, mark: HeadMark, paths: readonly RawPath[]): Promise<RawPath[]> {
  const git = paths.length > 0 && gitDirectoryOf(root);
  if (!git) return [];
  const { start, head, entries } = await historySince(root, git.own, mark);
  const moves = entries.filter(({ from, to, message }) => from !== to && !COMMITS.test(message));
  const merging = mergingIn(git.own);
  const arriving = merging === mark.merging ? [] : (merging?.split("\n") ?? []);
  if (moves.length === 0 && arriving.length === 0) return [];

  const foundationsOf = await foundationsFinder(root, entries);
  const changed = async (pairs: [from: string | undefined, to: string][]): Promise<Set<RawPath>> => {
    const lists: RawPath[][] = [];
    for (const [from, to] of pairs) lists.push(await changedBetween(root, from, to));
    return new Set(lists.flat());
  };
  const foreign = await changed((head && moves.length > 0 ? foundationsOf(head) : []).map((commit) => [start, commit]));
  const net = await changed(head && foreign.size > 0 ? [[start, head]] : []);
  const moved = await changed(net.size > 0 ? moves.map(({ from, to }) => [from, to]) : []);

  // A merge that stopped at a conflict has replaced files without moving HEAD.
  const unfinished: [string | undefined, string][] = [];
  for (const commit of arriving.flatMap(foundationsOf)) {
    const [base] = await gitLines(root, ["merge-base", "HEAD", commit], MAY_SAY_NO);
    unfinished.push([base, commit]);
  }
  const merged = await changed(unfinished);
  return paths.filter((path) => merged.has(path) || (foreign.has(path) && net.has(path) && moved.has(path)));
}

/**
 * Which of `paths` a checkout, switch, pull, merge, rebase or reset has replaced since `mark`, with content from
 * commits that were not made in this checkout since then. It looks at every repository that was marked. Where the
 * reflog is a file, it starts no process if there was no such command.
 */
export async function replacedByCheckout(
  root: string,
  mark: HeadMark | undefined,
  paths: readonly string[],
): Promise<string[]> {
  if (!mark) return [];
  const raw = paths.map(parsePath);
  const replaced = new Set(await replacedIn(root, mark, raw));
  for (const [folder, own] of Object.entries(mark.nested ?? {})) {
    const prefix = `${parsePath(folder)}/`;
    const inside = raw.filter((path) => path.startsWith(prefix)).map((path) => path.slice(prefix.length));
    for (const path of await replacedIn(join(root, folder), own, inside)) replaced.add(prefix + path);
  }
  return paths.filter((text) => replaced.has(parsePath(text)));
}
