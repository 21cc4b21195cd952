import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { DoggedError } from "@dogged/errors";
import type { TreePair } from "./compose.js";
import { gitLines, headOf, MAY_SAY_NO, recordsOf, userGit } from "./git.js";
import { toText } from "./names.js";
import { openSnapshots, type Snapshots } from "./snapshots.js";

const SUBMODULE = "160000";

/** Where `HEAD` parted from `ref`, so that what `ref` has gained since does not look taken back. */
async function commitOf(root: string, ref: string): Promise<string> {
  const head = await headOf(root);
  const args = ["rev-parse", "--quiet", "--verify", "--end-of-options", `${ref}^{commit}`];
  const [commit] = head ? await gitLines(root, args, MAY_SAY_NO) : [];
  if (head && commit) return (await gitLines(root, ["merge-base", commit, head], MAY_SAY_NO))[0] ?? commit;
  if (!head) {
    const hint = "Commit the files as they were before the change.";
    throw new DoggedError("unknown-commit", `${root} is not a git repository with a commit.`, { hint });
  }
  const hint = "Name a commit or a branch. In a shallow clone, fetch it first.";
  throw new DoggedError("unknown-commit", `There is no commit ${JSON.stringify(ref)} in ${root}.`, { hint });
}

/** Reads the files through an index of its own, as the user's can be told to hide an edit. */
async function changedSince(snapshots: Snapshots, now: string, commit: string, folder: string): Promise<string[]> {
  const { root } = snapshots;
  const env = { GIT_INDEX_FILE: `${folder}.index` };
  const git = async (...args: string[]): Promise<string[]> =>
    recordsOf(await userGit(root, ["-c", "core.splitIndex=false", ...args], { env, ...MAY_SAY_NO })).map(toText);
  await git("read-tree", "--no-sparse-checkout", commit);
  await git("update-index", "-q", "--ignore-submodules", "--refresh");
  const entries = (await git("ls-files", "--stage", "-z")).map((line) => [line, line.slice(line.indexOf("\t") + 1)]);
  const known = new Set(entries.map(([, path]) => path));
  const submodules = entries.flatMap(([line, path]) => (line?.startsWith(SUBMODULE) ? [`${path}/`] : []));
  const flagged = recordsOf(await userGit(root, ["ls-files", "-t", "-z"])).map(toText);
  const sparse = new Set(flagged.flatMap((line) => (line.startsWith("S ") ? [line.slice(2)] : [])));
  const edited = (await git("diff-files", "--ignore-submodules", "--name-only", "-z")).filter(
    (path) => !sparse.has(path) || existsSync(join(root, path)),
  );
  const input = edited.map((path) => `${path}\0`).join("");
  await userGit(root, ["checkout-index", `--prefix=${folder}/`, "-z", "--stdin"], { env, input });
  const isNew = (path: string): boolean => !known.has(path) && !submodules.some((inner) => path.startsWith(inner));
  return [...edited, ...(await snapshots.list(now)).filter(isNew)];
}

/**
 * The present files, and the same as a checkout of `ref` would have them. If `ref` has moved on since `HEAD` left it,
 * their common ancestor counts. Submodules are left as they are. It changes nothing in the root or its repository.
 */
export async function sinceCommit(snapshots: Snapshots, ref: string): Promise<TreePair & { commit: string }> {
  const { root, store, rules } = snapshots;
  const commit = await commitOf(root, ref);
  const { tree: after } = await snapshots.take();
  const folder = mkdtempSync(join(tmpdir(), "dogged-commit-"));
  try {
    const paths = await changedSince(snapshots, after, commit, folder);
    const nothingIgnored = { ...rules, ignore: [], excludes: [], tracked: paths, repositories: [], exclude: [] };
    const { tree } = await openSnapshots({ root: folder, store, rules: nothingIgnored }).take();
    const sources = paths.map((path) => [path, { tree }] as const);
    return { commit, before: await snapshots.edit(after, sources), after };
  } finally {
    for (const path of [folder, `${folder}.index`]) rmSync(path, { recursive: true, force: true });
  }
}
