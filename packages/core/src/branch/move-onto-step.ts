import { isManifest } from "@dogged/verifier";
import {
  detachAt,
  makeInterimCommit,
  mergeIntoFiles,
  pathsBetween,
  stageChanges,
  switchTo,
  takeOverWorktree,
  unseenChanges,
} from "@dogged/workspace";
import { z } from "zod";
import { DEFAULT_LIMITS } from "../contracts/limits.js";
import type { Attempt } from "../contracts/step-type.js";
import { describeCommand } from "../step/describe-command.js";
import { outsideStep } from "./outside-step.js";
import { checkoutAt } from "./plan.js";
import { commitWorktreeSchema } from "./worktrees.js";

const inputSchema = z.object({
  worktree: commitWorktreeSchema,
  onto: z.string(),
  /** Commits whose changes are merged in too. */
  more: z.array(z.string()).optional(),
  /** The commits that the worktree's changes already hold. */
  has: z.array(z.string()).optional(),
  /** Run the config's set-up command even if no manifest has changed. */
  setsUp: z.boolean().optional(),
});
type Input = z.infer<typeof inputSchema>;

const valueSchema = z.object({
  worktree: commitWorktreeSchema,
  /** The snapshot of the merged files. */
  tree: z.string(),
  conflicts: z.array(z.string()),
});
export type Moved = z.infer<typeof valueSchema>;

const ownSchema = z.object({ commit: z.string(), tree: z.string() });

/** Puts a worktree's present files into a commit that no branch gets, and that its HEAD then keeps. */
export async function setAside(
  attempt: Attempt,
  { worktree, has = [] }: Pick<Input, "worktree" | "has">,
): Promise<z.infer<typeof ownSchema>> {
  const [checkout, snapshots] = [checkoutAt(attempt.host, worktree.directory), attempt.snapshots(worktree.directory)];
  const { tree } = await snapshots.take();
  const gitTree = await stageChanges(checkout, snapshots, worktree, tree);
  const commit = await makeInterimCommit(checkout, gitTree, [worktree.commit, ...has]);
  await detachAt(checkout, commit);
  return { commit, tree };
}

/** A failure is only a warning, as the checks then say what is missing. */
async function setUpAgain(attempt: Attempt, cwd: string): Promise<void> {
  const { host, limits } = attempt;
  const command = host.executorAbilities.setsUpWorktrees ? undefined : host.defaults.worktree?.setup;
  if (!command) return;
  const timeoutMs = limits.checkTimeoutMs ?? DEFAULT_LIMITS.checkTimeoutMs;
  const result = await attempt.command("setup", { command, cwd, timeoutMs, purpose: "setup" });
  attempt.signal.throwIfAborted();
  if (result.exitCode !== 0) host.warn(`After a merge, the worktree's set-up command ${describeCommand(result)}`);
}

async function moveOnto(input: Input, attempt: Attempt): Promise<Moved> {
  const { onto, more = [] } = input;
  const { directory } = input.worktree;
  const [checkout, snapshots] = [checkoutAt(attempt.host, directory), attempt.snapshots(directory)];
  await attempt.assertOwner();
  const own = await attempt.once("own", ownSchema, () => setAside(attempt, input));
  const moved = await attempt.once("moved", valueSchema, async () => {
    // A merge that was cut off may have left any part of its files.
    if (attempt.resumed) {
      takeOverWorktree(checkout);
      await snapshots.restore(own.tree);
      await checkout.run(["read-tree", own.commit]);
    }
    await switchTo(checkout, onto);
    const worktree = { directory, commit: onto, tree: (await snapshots.take()).tree };
    const conflicts = await mergeIntoFiles(checkout, onto, [own.commit, ...more]);
    const { tree } = await snapshots.take();
    return {
      worktree: { ...worktree, unseen: await unseenChanges(checkout, snapshots, worktree, tree) },
      conflicts,
      tree,
    };
  });
  const isDue = input.setsUp || (await pathsBetween(snapshots, own.tree, moved.tree)).some(isManifest);
  if (isDue && moved.conflicts.length === 0) await setUpAgain(attempt, directory);
  return moved;
}

/** Puts a worktree's work on top of another commit, as uncommitted changes. Files in conflict hold git's markers. */
export const moveOntoStep = outsideStep({ name: "move-onto", input: inputSchema, value: valueSchema, run: moveOnto });
