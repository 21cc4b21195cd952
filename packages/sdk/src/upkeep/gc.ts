import {
  defineOperation,
  durationSchema,
  isFinal,
  type KeptWorktree,
  listWorktrees,
  megabytes,
  parseDuration,
  pruneSnapshots,
  type RunView,
  removeSpentWorktree,
  runIds,
  snapshotStoreSize,
  sweepLeases,
  sweepProcesses,
  sweepRunFiles,
  topRunId,
} from "@dogged/core";
import { sweepRerunRequests } from "@dogged/dag";
import { ignoring, messageOf } from "@dogged/errors";
import { systemDisk } from "@dogged/system";
import { z } from "zod";

export interface Collection {
  readonly dryRun: boolean;
  readonly removed: string[];
  readonly removedWorktrees: string[];
  /** Runs that are old enough, and why they stay. */
  readonly kept: { readonly id: string; readonly reason: string }[];
  /** False in a dry run, and while any run has an owner. */
  readonly snapshotsPruned: boolean;
  /** By how much the snapshot store has shrunk. */
  readonly freedBytes: number;
}

function standing({ status, imported }: RunView, unfinished: boolean): string | undefined {
  if (status === "running" || status === "waiting" || status === "interrupted") return `it is ${status}`;
  return unfinished || imported || isFinal(status) || status === "failed"
    ? undefined
    : `it is ${status}, and can be resumed`;
}

function byTopRun<Item>(items: readonly Item[], runOf: (item: Item) => string): Map<string, Item[]> {
  const groups = new Map<string, Item[]>();
  for (const item of items) {
    const id = topRunId(runOf(item));
    if (!groups.get(id)?.push(item)) groups.set(id, [item]);
  }
  return groups;
}

function collectionLines({
  dryRun,
  removed,
  removedWorktrees,
  kept,
  snapshotsPruned,
  freedBytes,
}: Collection): string[] {
  const lines = [
    ...[...removed, ...removedWorktrees].map((name) => `${dryRun ? "Would remove" : "Removed"} ${name}`),
    ...kept.map(({ id, reason }) => `Kept ${id}: ${reason}`),
  ];
  if (lines.length === 0) lines.push("No run is old enough to remove.");
  if (!dryRun && !snapshotsPruned && removed.length > 0)
    lines.push("Their snapshots go with the next gc at which no run is at work.");
  if (freedBytes >= 1e6) lines.push(`The snapshots take ${megabytes(freedBytes)} less.`);
  return lines;
}

export const gc = defineOperation({
  name: "gc",
  description: "Remove old runs with their worktrees and snapshots, and pack the snapshots that stay.",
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
    // Listed after the views, so a run that has not moved on from its view has no other runs inside it than these.
    const families = byTopRun(await runIds(host.project), (id) => id);
    const worktreesOf = byTopRun(worktrees, ({ run = "" }) => run);
    const result = { dryRun, removed: [], removedWorktrees: [], kept: [] } as Omit<
      Collection,
      "snapshotsPruned" | "freedBytes"
    >;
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
      const own = worktreesOf.get(view.id) ?? [];
      if (dryRun) return unmerged(own);
      let reason: string | undefined;
      const confirm = async (): Promise<boolean> => {
        const moved = (await runtime.status(view.id)).updatedAt !== view.updatedAt;
        reason = moved ? "it has just been used" : await unmerged(own);
        return reason === undefined;
      };
      const wasFree = await runtime
        .remove(view.id, { confirm, family: families.get(view.id) })
        .then(() => true, ignoring("run-busy"));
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
      return { ...result, snapshotsPruned: false, freedBytes: 0 };
    await sweepRunFiles(host);
    await sweepRerunRequests(host);
    const { bytes } = snapshotStoreSize(host);
    const snapshotsPruned = await pruneSnapshots(host, cutoff);
    const freedBytes = Math.max(0, bytes - snapshotStoreSize(host).bytes);
    // Last, as the work above takes leases of its own.
    await sweepLeases(host).catch((error: unknown) => host.warn(`Some spent leases stay: ${messageOf(error)}`));
    return { ...result, snapshotsPruned, freedBytes };
  },
});
