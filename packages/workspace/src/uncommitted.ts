// What a checkout's HEAD does not hold yet. This file loads no schema, so a quick command can ask.
import { lstatSync } from "node:fs";
import { join } from "node:path";
import { ifPresent } from "@dogged/system";
import { gitLines, MAY_SAY_NO, recordsOf, userGit } from "./git.js";
import { gitDirectoryOf } from "./git-directory.js";
import { toText } from "./names.js";

/** More than this would not surely fit on a command line, so git is asked about all files. */
const MOST_NAMED = 200;
const LITERAL = { env: { GIT_LITERAL_PATHSPECS: "1" } };

const named = (paths: readonly string[]): readonly string[] => (paths.length > MOST_NAMED ? [] : paths);

/** When each file was last committed, in seconds, if that was after `since`. */
async function commitTimes(root: string, paths: readonly string[], since: number): Promise<Map<string, number>> {
  const args = ["log", "--no-show-signature", "-z", "--name-only", "--no-renames", "--format=/%ct", "--ignore-missing"];
  const range = [`--max-age=${Math.floor(since / 1000)}`, "HEAD", "--", ...named(paths)];
  const times = new Map<string, number>();
  let time = 0;
  // No path begins with a slash.
  for (const record of recordsOf(await userGit(root, [...args, ...range], LITERAL))) {
    const path = toText(record.replace(/^\n/, ""));
    if (path.startsWith("/")) time = Number(path.slice(1));
    else if (!times.has(path)) times.set(path, time);
  }
  return times;
}

/** Those of `paths` that differ from HEAD. Outside git there are none. */
export async function uncommittedPaths(root: string, paths: readonly string[]): Promise<string[]> {
  if (paths.length === 0 || !gitDirectoryOf(root)) return [];
  const args = ["status", "--porcelain", "-z", "--no-renames", "--untracked-files=all", "--", ...named(paths)];
  const listed = new Set(recordsOf(await userGit(root, args, LITERAL)).map((record) => toText(record.slice(3))));
  return paths.filter((path) => listed.has(path));
}

/** Files that differed from HEAD at some time, in milliseconds since the epoch. */
export interface Edit {
  readonly paths: readonly string[];
  readonly at: number;
  /** It is not worth a process: it counts only if neither HEAD nor its files have changed since. */
  readonly isOld?: boolean | undefined;
}

const changeTime = (path: string): number =>
  ifPresent(() => lstatSync(path, { throwIfNoEntry: false }))?.ctimeMs ?? Number.POSITIVE_INFINITY;

/** Those of `edits` of which a file still differs from HEAD and is in no later commit. */
export async function uncommittedEdits<Given extends Edit>(root: string, edits: readonly Given[]): Promise<Given[]> {
  const git = edits.length > 0 && gitDirectoryOf(root);
  if (!git) return [];
  // Git notes each move of HEAD in its reflog. While that and a file are as they were, so is git's answer.
  const movedAt = changeTime(join(git.own, "logs", "HEAD"));
  const isAsItWas = ({ paths, at }: Edit): boolean =>
    movedAt < at && paths.some((path) => changeTime(join(root, path)) < at);
  const sure = new Set(edits.filter(isAsItWas));
  const open = edits.filter((edit) => !sure.has(edit) && !edit.isOld);
  const differing = new Set(await uncommittedPaths(root, [...new Set(open.flatMap(({ paths }) => paths))]));
  const since = open.reduce((earliest, { at }) => Math.min(earliest, at), Number.POSITIVE_INFINITY);
  const committed = differing.size > 0 && movedAt >= since ? await commitTimes(root, [...differing], since) : undefined;
  const isLeft = ({ paths, at }: Edit): boolean =>
    paths.some((path) => differing.has(path) && (committed?.get(path) ?? 0) * 1000 <= at);
  return [...sure, ...open.filter(isLeft)];
}

/** Those of `made` whose branch still exists, and whose commit HEAD does not contain. */
export async function unmergedBranches<Given extends { readonly branch: string; readonly commit: string }>(
  root: string,
  made: readonly Given[],
): Promise<Given[]> {
  if (made.length === 0 || !gitDirectoryOf(root)) return [];
  const args = ["for-each-ref", "--no-merged=HEAD", "--format=%(refname:lstrip=2) %(objectname)", "refs/heads"];
  const tips = new Map((await gitLines(root, args)).map((line) => toText(line).split(" ") as [string, string]));
  const found: Given[] = [];
  for (const each of made.filter(({ branch }) => tips.has(branch))) {
    const isTip = tips.get(each.branch) === each.commit;
    const asked = ["merge-base", "--is-ancestor", each.commit, "HEAD"];
    if (isTip || (await userGit(root, asked, MAY_SAY_NO)).code === 1) found.push(each);
  }
  return found;
}
