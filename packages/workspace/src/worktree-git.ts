import { readdirSync, rmSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { ifPresent, oneAtATime } from "./files.js";
import { findWorkspace, MAIN_ROOT_FILE } from "./find-workspace.js";
import { privateGit, userGit } from "./git.js";
import { gitDirectoryOf, readLine } from "./git-directory.js";

// Git fails when it comes upon another worktree that is half registered.
const inTurn = oneAtATime();

/** Links `directory` to the repository at `root`, detached at its HEAD and with no files. False if there is no commit. */
export async function linkWorktree(root: string, directory: string): Promise<boolean> {
  if (!gitDirectoryOf(root)) return false;
  const head = await userGit(root, ["rev-parse", "--quiet", "--verify", "HEAD^{commit}"], {
    accept: (code) => code === 1,
  });
  if (head.code !== 0) return false;
  const commit = head.output.toString().trim();
  await inTurn(() => userGit(root, ["worktree", "add", "--detach", "--no-checkout", directory, commit]));
  await userGit(directory, ["read-tree", "--no-recurse-submodules", commit]);
  return true;
}

/** Gives `directory` a repository of its own, whose one commit holds its files. */
export async function initialiseWorktree(root: string, directory: string): Promise<void> {
  await privateGit(directory, ["-c", "init.defaultBranch=main", "init", "--template="]);
  writeFileSync(join(directory, ".git", MAIN_ROOT_FILE), `${(await findWorkspace(root)).mainRoot}\n`);
  await privateGit(directory, ["add", "--all", "--ignore-errors"], { accept: (code) => code === 1 });
  const author = ["-c", "user.name=Dogged", "-c", "user.email=dogged@localhost"];
  await privateGit(directory, [...author, "commit", "--quiet", "--allow-empty", "--message", "Starting point"]);
}

/** Removes the repository's record of this one worktree. `git worktree prune` would also drop the user's own. */
export function unlinkWorktree(root: string, directory: string): Promise<void> {
  return inTurn(async () => {
    const git = gitDirectoryOf(root);
    if (!git) return;
    const records = join(git.common, "worktrees");
    for (const name of ifPresent(() => readdirSync(records)) ?? []) {
      const record = join(records, name);
      if (resolve(record, readLine(join(record, "gitdir")) ?? "") === join(directory, ".git")) {
        rmSync(record, { recursive: true, force: true });
      }
    }
  });
}
