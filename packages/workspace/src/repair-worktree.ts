import { existsSync, rmSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { writeDurably } from "@dogged/system";
import { statOf } from "./files.js";
import { MAIN_ROOT_FILE } from "./find-workspace.js";
import { gitDirectoryOf, readLine } from "./git-directory.js";
import { explained, realPath } from "./snapshots.js";
import { keyOf, prepareStore, scratchPath, writeNote } from "./store.js";
import { linkWorktree } from "./worktree-git.js";

export interface RepairWorktreeOptions {
  /** Where the main checkout, the store and the worktree are now. */
  readonly mainRoot: string;
  readonly store: string;
  readonly directory: string;
  /** Where the worktree may have been, under the same name. */
  readonly formerDirectories: readonly string[];
}

async function moveNote(store: string, from: string, to: string): Promise<void> {
  const note = join(store, "checkouts", keyOf(from));
  const state = from === to ? undefined : readLine(note);
  if (state === undefined) return;
  await writeNote(store, `checkouts/${keyOf(to)}`, state);
  rmSync(note);
}

const linkOf = (directory: string): string | undefined =>
  /^gitdir: (.+)$/s.exec(readLine(join(directory, ".git")) ?? "")?.[1];

/** The repository's record of the worktree. One of the same name that is about another worktree does not count. */
function findRecord(mainRoot: string, directory: string): string | undefined {
  // A bare repository is its own main root.
  const common = gitDirectoryOf(mainRoot)?.common ?? mainRoot;
  const record = join(common, "worktrees", basename(linkOf(directory) ?? ""));
  const recorded = readLine(join(record, "gitdir"));
  return recorded && basename(dirname(recorded)) === basename(directory) ? record : undefined;
}

/** Git prunes the record of a worktree that it cannot find. The new one is at the repository's HEAD. */
async function makeRecord(mainRoot: string, store: string, directory: string): Promise<string | undefined> {
  const scratch = scratchPath(store);
  const standIn = join(scratch, basename(directory));
  try {
    return (await linkWorktree(mainRoot, standIn, store)) ? gitDirectoryOf(standIn)?.own : undefined;
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

/** Makes a worktree usable again after it, its store or its main checkout has moved. Safe to repeat. */
export function repairWorktree(options: RepairWorktreeOptions): Promise<void> {
  return explained(options.directory, async () => {
    const { mainRoot, store, formerDirectories } = options;
    const directory = realPath(options.directory);
    const dotGit = join(directory, ".git");
    await prepareStore(store);
    for (const former of formerDirectories) await moveNote(store, former, directory);
    if (existsSync(join(dotGit, MAIN_ROOT_FILE))) await writeDurably(join(dotGit, MAIN_ROOT_FILE), `${mainRoot}\n`);
    if (!statOf(dotGit)?.isFile()) return;
    const record = findRecord(mainRoot, directory) ?? (await makeRecord(mainRoot, store, directory));
    if (record === undefined) return;
    // Staged in the store, as a file that a crash left in the worktree would count as work.
    await writeDurably(dotGit, `gitdir: ${record}\n`, { stagingDirectory: join(store, "tmp") });
    await writeDurably(join(record, "gitdir"), `${dotGit}\n`);
  });
}
