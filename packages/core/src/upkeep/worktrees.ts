import { join } from "node:path";
import { ignoring } from "@dogged/errors";
import { systemDisk, unlessMissing } from "@dogged/system";
import { type KeptCommits, removeWorktree } from "@dogged/workspace";
import type { Host } from "../contracts/host.js";
import { readRun } from "../run/checkpoint.js";
import { readSnapshots } from "../run/read.js";
import { fileNameFor, projectPaths, worktreePrefix } from "../store/paths.js";
import { runIds } from "../store/run-ids.js";
import { tellOfCommits } from "../worktree/remove-step.js";

export interface KeptWorktree {
  readonly directory: string;
  /** Absent if its run has been removed. */
  readonly run: string | undefined;
}

export async function listWorktrees(host: Host): Promise<KeptWorktree[]> {
  const folder = projectPaths(host.project).worktrees;
  const names = (await unlessMissing(systemDisk.list(folder))) ?? [];
  const runs = new Map<string, string>();
  for (const id of names.length > 0 ? await runIds(host.project) : []) {
    const candidates = names.filter((name) => name.startsWith(`${fileNameFor(id)}.`));
    // A run that cannot be read is taken to own all that might be its own.
    const [read] = await Promise.allSettled(candidates.length > 0 ? [readRun(host, id)] : []);
    const prefix = read?.status === "fulfilled" ? worktreePrefix(id, read.value.state.createdAt) : "";
    for (const name of candidates) if (name.startsWith(prefix)) runs.set(name, id);
  }
  return names.map((name) => ({ directory: join(folder, name), run: runs.get(name) }));
}

/** Removes a worktree unless it holds unmerged work, and says whether it could. With `dryRun`, it only says so. */
export async function removeSpentWorktree(
  host: Host,
  { directory, run }: KeptWorktree,
  dryRun: boolean,
): Promise<boolean> {
  const { project } = host;
  const store = projectPaths(project).snapshots;
  const source = run
    ? { ...(await readSnapshots(host, run)), root: (await readRun(host, run)).state.workspace }
    : { root: project.root, store };
  const onCommitsKept = (kept: KeptCommits): void => tellOfCommits(host, kept);
  const removal = await removeWorktree({ source, directory, dryRun, onCommitsKept }).catch(ignoring("not-a-worktree"));
  return removal?.removed ?? false;
}
