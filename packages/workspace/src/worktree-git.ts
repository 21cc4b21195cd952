import { existsSync, readdirSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { basename, dirname, join, relative } from "node:path";
import { keyedMutex, withLock } from "@dogged/locks-and-leases";
import { findWorkspace, MAIN_ROOT_FILE } from "./find-workspace.js";
import { headOf, MAY_SAY_NO, privateGit, recordsOf, userGit } from "./git.js";
import { gitDirectoryOf } from "./git-directory.js";
import { toText } from "./names.js";
import { worktreeRecords } from "./repository-facts.js";

/** In a checkout's own git directory: the commit that it began at. */
export const START_FILE = "dogged-start";

/** What git itself keeps in a git directory. The rest belongs to other tools, such as the key of a filter. */
const GITS_OWN =
  /^([A-Z_]+|objects|refs|reftable|logs|hooks|info|config.*|index|sharedindex\..*|worktrees|modules|branches|remotes|description|packed-refs|commondir|gitdir|locked|shallow|rr-cache|rebase-.*|sequencer|common|lost-found|svn|gc\..*|fsmonitor.*|dogged-.*|.*\.lock)$/;
/** The settings of a nested repository that its copy needs in order to behave the same. */
const COPIED_SETTINGS = "^(remote\\.origin\\.url$|filter\\.|user\\.|core\\.(autocrlf|eol)$)";
const LOCK_WAIT_MS = 10 * 60_000;

const queue = keyedMutex();

/** Git fails when it comes upon another worktree that is half registered, so all processes take turns. */
function withRegistry<T>(store: string, work: () => Promise<T>): Promise<T> {
  const lock = { directory: join(store, "locks"), key: "worktrees" };
  return queue.run(lock.key, () => withLock(lock, work, { waitMs: LOCK_WAIT_MS }));
}

/** Gives a checkout with no files the index of `commit`, and what tools keep in the git directory of `root`. */
async function prepareCheckout(root: string, directory: string, commit: string): Promise<void> {
  const [from, to] = [gitDirectoryOf(root)?.own, gitDirectoryOf(directory)?.own];
  if (!from || !to) return;
  for (const name of readdirSync(from)) {
    if (!GITS_OWN.test(name) && !existsSync(join(to, name)))
      symlinkSync(relative(to, join(from, name)), join(to, name));
  }
  writeFileSync(join(to, START_FILE), `${commit}\n`);
  await userGit(directory, ["read-tree", "--no-recurse-submodules", commit]);
  if (!existsSync(join(from, "info", "sparse-checkout"))) return;
  // What a sparse checkout leaves out must not look deleted.
  const leftOut = recordsOf(await userGit(root, ["ls-files", "-t", "-z"])).filter((line) => line.startsWith("S "));
  const input = leftOut.map((line) => `${toText(line.slice(2))}\0`).join("");
  await userGit(directory, ["update-index", "--skip-worktree", "-z", "--stdin"], { input });
}

/** Links `directory` to the repository at `root`, detached `at` a commit or its HEAD, with no files. False if it has none. */
export async function linkWorktree(root: string, directory: string, store: string, at?: string): Promise<boolean> {
  const commit = at ?? (await headOf(root));
  if (!commit) return false;
  await withRegistry(store, () => userGit(root, ["worktree", "add", "--detach", "--no-checkout", directory, commit]));
  await prepareCheckout(root, directory, commit);
  return true;
}

/**
 * Like `linkWorktree`, for a submodule or a nested repository. It is cloned, because `git submodule update` in a linked
 * one would point the user's own submodule at the worktree.
 */
export async function cloneRepository(root: string, directory: string, flags: readonly string[] = []): Promise<void> {
  const commit = await headOf(root);
  if (!commit) return;
  const clone = [
    "clone",
    ...flags,
    "--quiet",
    "--no-checkout",
    "--template=",
    "--origin=origin",
    "--",
    root,
    directory,
  ];
  await userGit(root, ["-c", "protocol.file.allow=always", ...clone]);
  await userGit(directory, ["update-ref", "--no-deref", "HEAD", commit]);
  const settings = await userGit(root, ["config", "--local", "-z", "--get-regexp", COPIED_SETTINGS], MAY_SAY_NO);
  for (const setting of recordsOf(settings).map(toText)) {
    const [name = "", ...value] = setting.split("\n");
    await userGit(directory, ["config", "--", name, value.length > 0 ? value.join("\n") : "true"]);
  }
  await prepareCheckout(root, directory, commit);
}

/** Writes the files of a linked worktree's commit, and of those submodules that `root` has checked out. */
export async function checkOutCommit(root: string, directory: string, nested: readonly string[]): Promise<void> {
  await userGit(directory, ["checkout-index", "--all", "--force", "--index"]);
  for (const folder of nested.filter((path) => dirname(path) === "." || existsSync(join(directory, dirname(path))))) {
    const entry = ["ls-files", "--stage", "-z", "--", `:(literal)${basename(folder)}`];
    const [listed = ""] = recordsOf(await userGit(join(directory, dirname(folder)), entry));
    const [mode, commit = ""] = listed.split(" ");
    if (mode !== "160000") continue;
    await cloneRepository(join(root, folder), join(directory, folder));
    await userGit(join(directory, folder), ["read-tree", "--reset", "-u", "--no-recurse-submodules", commit]);
    await userGit(join(directory, folder), ["update-ref", "--no-deref", "HEAD", commit]);
  }
}

/** Gives `directory` a repository of its own, whose one commit holds its files. */
export async function initialiseWorktree(root: string, directory: string): Promise<void> {
  await privateGit(directory, ["-c", "init.defaultBranch=main", "init", "--template="]);
  writeFileSync(join(directory, ".git", MAIN_ROOT_FILE), `${(await findWorkspace(root)).mainRoot}\n`);
  await privateGit(directory, ["add", "--all", "--ignore-errors"], MAY_SAY_NO);
  const author = ["-c", "user.name=Dogged", "-c", "user.email=dogged@localhost"];
  await privateGit(directory, [...author, "commit", "--quiet", "--allow-empty", "--message", "Starting point"]);
  writeFileSync(join(directory, ".git", START_FILE), `${await headOf(directory)}\n`);
}

/** Removes the repository's record of this one worktree. `git worktree prune` would also drop the user's own. */
export async function unlinkWorktree(root: string, directory: string, store: string): Promise<void> {
  for (const { record } of worktreeRecords(root).filter((linked) => linked.directory === directory))
    await withRegistry(store, async () => rmSync(record, { recursive: true, force: true }));
}
