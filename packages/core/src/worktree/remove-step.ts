import { messageOf } from "@dogged/errors";
import { listed } from "@dogged/text";
import { type KeptCommits, removeWorktree } from "@dogged/workspace";
import { z } from "zod";
import type { Host } from "../contracts/host.js";
import type { StepSummary, StepType } from "../contracts/step-type.js";

const inputSchema = z.object({
  directory: z.string(),
  /** The workspace that it was made from. Default: where the run works. */
  source: z.string().optional(),
  /** A tree that holds nothing worth keeping, such as the `theirs` of a merge whose conflicts are settled. */
  spent: z.string().optional(),
});

const resultSchema = z.object({
  removed: z.boolean(),
  error: z.string().optional(),
  /** Why it stays: it has the only copy of these. */
  onlyCopies: z.array(z.string()).optional(),
});
type Removal = z.infer<typeof resultSchema>;

export function tellOfCommits(host: Host, { repository, ref }: KeptCommits): void {
  const where = repository === host.project.root ? "" : ` in ${repository}`;
  host.warn(`The commits that were made in the worktree are kept as ${ref}${where}.`);
}

/** Removes a worktree unless it holds the only copy of some work. A failure is a warning, and the worktree stays. */
export const worktreeRemoveStep: StepType<z.infer<typeof inputSchema>, Removal> = {
  name: "worktree-remove",
  input: inputSchema,
  result: resultSchema,
  async run({ directory, source, spent }, attempt): Promise<Removal> {
    const { host } = attempt;
    await attempt.assertOwner();
    try {
      const { removed, onlyCopies } = await removeWorktree({
        ...{ source: attempt.snapshots(source), directory, spent },
        onCommitsKept: (kept) => tellOfCommits(host, kept),
      });
      if (onlyCopies) {
        const advice =
          "No merge brings these over. Take what you need, then delete the folder and run `git worktree prune`.";
        host.warn(`The worktree ${directory} stays, as it has the only copy of ${listed(onlyCopies)}. ${advice}`);
      }
      return { removed, onlyCopies };
    } catch (error) {
      host.warn(`The worktree ${directory} could not be removed: ${messageOf(error)}`);
      return { removed: false, error: messageOf(error) };
    }
  },
  summarize({ error, onlyCopies }): StepSummary {
    if (error !== undefined) return { status: "failed", category: "not-removed", message: error };
    const message = onlyCopies && `It stays, as it has the only copy of ${listed(onlyCopies)}.`;
    return { status: "succeeded", message };
  },
};
