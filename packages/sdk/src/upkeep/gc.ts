import { statSync } from "node:fs";
import { join } from "node:path";
import {
  defineOperation,
  durationSchema,
  type Host,
  isFinal,
  type KeptWorktree,
  listWorktrees,
  parseDuration,
  projectPaths,
  pruneSnapshots,
  type RunView,
  removeSpentWorktree,
  sweepProcesses,
  topRunId,
} from "@dogged/core";
import { ignoring, messageOf } from "@dogged/errors";
import { systemDisk, unlessMissing } from "@dogged/system";
import { z } from "zod";

export interface Collection {
  readonly dryRun: boolean;
  readonly removed: string[];
  readonly removedWorktrees: string[];
  /** Runs that are old enough, and why they stay. */
  readonly kept: { readonly id: string; readonly reason: string }[];
  /** False in a dry run, and while any run has an owner. */
  readonly snapshotsPruned: boolean;
}

const DAY_MS = 86_400_000;

function standing({ status, imported }: RunView, unfinished: boolean): string | undefined {
  if (status === "running" || status === "waiting" || status === "interrupted") return `it is ${status}`;
  return unfinished || imported || isFinal(status) || status === "failed"
    ? undefined
    : `it is ${status}, and can be resumed`;
}

/** What a crash in the middle of a removal or an import left behind. */
async function sweep(host: Host): Promise<void> {
  const { runs } = projectPaths(host.project);
  for (const name of (await unlessMissing(systemDisk.list(runs))) ?? []) {
    const changedAt = statSync(join(runs, name), { throwIfNoEntry: false })?.ctimeMs ?? Infinity;
    if (name.startsWith(".") && changedAt < host.clock.now() - DAY_MS) await systemDisk.remove(join(runs, name));
  }
}

function collectionLines({ dryRun, removed, removedWorktrees, kept, snapshotsPruned }: Collection): string[] {
  const lines = [
    ...[...removed, ...removedWorktrees].map((name) => `${dryRun ? "Would remove" : "Removed"} ${name}`),
    ...kept.map(({ id, reason }) => `Kept ${id}: ${reason}`),
  ];
  if (lines.length === 0) lines.push("No run is old enough to remove.");
  if (!dryRun && !snapshotsPruned && removed.length > 0)
    lines.push("Their snapshots go with the next gc at which no run is at work.");
  return lines;
}

export const gc = defineOperation({
  name: "gc",
  description: "Remove old runs with their worktrees and snapshots.",
  input: z.strictObject({
    olderThan: durationSchema.describe("How long a run must have been still (default: 30d)"),
    unfinished: z.boolean().optional().describe("Also runs that are paused or need a person"),
    dryRun: z.boolean().optional().describe("Only say what would be removed"),
  }),
  callers: ["person", "step"],
  fields: { olderThan: { flag: "--older-than <duration>" } },
  command: { group: "Upkeep", examples: ["gc --dry-run", "gc --older-than 7d"] },
  render: collectionLines,
  async run({ olderThan = "30d", unfinished = false, dryRun = false }, { runtime }): Promise<Collection> {
    const { host } = runtime;
    const cutoff = host.clock.now() - (parseDuration(olderThan) ?? 0);
    const { runs, unreadable } = await runtime.list();
    const worktrees = await listWorktrees(host);
    const result = { dryRun, removed: [], removedWorktrees: [], kept: [] } as Omit<Collection, "snapshotsPruned">;
    const needed = new Map<string, string>();

    async function unmerged(own: readonly KeptWorktree[]): Promise<string | undefined> {
      for (const worktree of own) {
        if (!(await removeSpentWorktree(host, worktree, true))) return `it has unmerged work in ${worktree.directory}`;
      }
      for (const worktree of own) {
        if (dryRun || (await removeSpentWorktree(host, worktree, false)))
          result.removedWorktrees.push(worktree.directory);
      }
      return undefined;
    }

    /** Gives the reason if the run stays. Its lease is held meanwhile, so that nobody resumes it. */
    async function collect(view: RunView): Promise<string | undefined> {
      const own = worktrees.filter(({ run }) => run !== undefined && topRunId(run) === view.id);
      if (dryRun) return unmerged(own);
      let reason: string | undefined;
      const confirm = async (): Promise<boolean> => {
        const moved = (await runtime.status(view.id)).updatedAt !== view.updatedAt;
        reason = moved ? "it has just been used" : await unmerged(own);
        return reason === undefined;
      };
      const wasFree = await runtime.remove(view.id, { confirm }).then(() => true, ignoring("run-busy"));
      return wasFree ? reason : "it has just been resumed";
    }

    // Newest first, so that a run's fate is known before that of its ancestors.
    for (const view of runs) {
      const { id } = view;
      const isOld = Date.parse(view.updatedAt) <= cutoff;
      const heir = needed.get(id);
      const reason = isOld
        ? (standing(view, unfinished) ?? (heir && `${heir} is a rerun of it`) ?? (await collect(view)))
        : undefined;
      if (isOld && reason === undefined) result.removed.push(id);
      else for (const ancestor of view.overview.lineage ?? []) needed.set(ancestor, id);
      if (reason) result.kept.push({ id, reason });
    }
    for (const { id, error } of unreadable) result.kept.push({ id, reason: `it cannot be read: ${error.message}` });
    for (const worktree of worktrees.filter(({ run }) => run === undefined)) {
      if (await unmerged([worktree])) host.warn(`${worktree.directory} has unmerged work and no run. It stays.`);
    }
    if (!dryRun) {
      // The cause may lie in another project, which must not keep this one from being tidied.
      await sweepProcesses(host).catch((error: unknown) =>
        host.warn(`The pipes of killed processes stay: ${messageOf(error)}`),
      );
    }
    if (dryRun || (await systemDisk.stat(host.project.directory)) === undefined)
      return { ...result, snapshotsPruned: false };
    await sweep(host);
    return { ...result, snapshotsPruned: await pruneSnapshots(host, cutoff) };
  },
});
