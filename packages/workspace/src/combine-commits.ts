import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { detachAt, makeInterimCommit } from "./commits.js";
import { MAY_SAY_NO, recordsOf } from "./git.js";
import { locate, toText } from "./names.js";
import type { Checkout } from "./repository.js";

/** Markers so long that no file has them. */
const MARKED = /^<{41} ours\r?\n(.*?)^\|{41} base\r?\n(.*?)^={41}\r?\n(.*?)^>{41} theirs\r?\n/gms;
const SHOW_SIDES = ["--stdout", "--diff3", "--marker-size=41", "-L", "ours", "-L", "base", "-L", "theirs"];

/** The file with both sides' lines, if each only added some where they conflict. `copies` are base, ours and theirs. */
async function withBothAdditions(worktree: Checkout, copies: readonly string[]): Promise<Buffer | undefined> {
  const [base = ".", ours = ".", theirs = "."] = copies;
  if (copies.includes(".")) return undefined;
  // The exit code counts the conflicts, and is 255 for a binary file.
  const { code, output } = await worktree.run(["merge-file", ...SHOW_SIDES, ours, base, theirs], {
    accept: () => true,
  });
  const text = output.toString("latin1");
  const places = [...text.matchAll(MARKED)];
  if (code > 127 || places.length === 0 || places.some(([, , replaced]) => replaced !== "")) return undefined;
  return Buffer.from(text.replace(MARKED, "$1$3"), "latin1");
}

/** Settles the conflicts between plain additions, stages every file as it then is, and gives those still in conflict. */
async function settleAdditions(worktree: Checkout): Promise<string[]> {
  const conflicts: string[] = [];
  const records = recordsOf(await worktree.run(["checkout-index", "--all", "--stage=all", "-z"]));
  const paths = records.map((record) => record.slice(record.indexOf("\t") + 1));
  for (const [index, path] of paths.entries()) {
    const copies = records[index]?.split("\t", 1)[0]?.split(" ") ?? [];
    try {
      const file = locate(worktree.root, path);
      const settled = await withBothAdditions(worktree, copies);
      // A file without markers is a link, or one that the user's attributes forbid to merge.
      if (settled && readFileSync(file, "latin1").includes("<<<<<<< ")) writeFileSync(file, settled);
      else conflicts.push(toText(path));
    } finally {
      for (const copy of copies) if (copy !== ".") rmSync(locate(worktree.root, copy), { force: true });
    }
  }
  const input = Buffer.from(paths.map((path) => `${path}\0`).join(""), "latin1");
  await worktree.run(["update-index", "--add", "--remove", "--replace", "-z", "--stdin"], { input });
  return conflicts;
}

/** Makes the files, the index and HEAD those of a commit. Files that neither it nor the index has stay. */
export async function switchTo(worktree: Checkout, commit: string): Promise<void> {
  await worktree.run(["update-index", "-q", "--unmerged", "--refresh"], MAY_SAY_NO);
  await worktree.run(["read-tree", "--reset", "-u", "--no-recurse-submodules", commit]);
  await detachAt(worktree, commit);
}

/**
 * Merges commits into the files of a worktree that is cleanly at `onto`, where they then stand as uncommitted changes.
 * Where two sides only add lines at one place, both are kept. Gives the files that conflict, which hold git's markers.
 */
export async function mergeIntoFiles(worktree: Checkout, onto: string, commits: readonly string[]): Promise<string[]> {
  const conflicts: string[] = [];
  let head = onto;
  for (const commit of commits) {
    const bases = (await worktree.text(["merge-base", "--all", head, commit])).split("\n");
    // Unlike `git merge`, it leaves no state behind and takes no option from the user's settings.
    const merge = ["-c", "merge.directoryRenames=true", "merge-recursive", ...bases, "--", "HEAD", commit];
    const { code } = await worktree.run(merge, MAY_SAY_NO);
    if (code === 1) conflicts.push(...(await settleAdditions(worktree)));
    if (commit === commits.at(-1)) break;
    head = await makeInterimCommit(worktree, await worktree.text(["write-tree"]), [head, commit]);
    await detachAt(worktree, head);
  }
  if (head !== onto) await detachAt(worktree, onto);
  return [...new Set(conflicts)];
}
