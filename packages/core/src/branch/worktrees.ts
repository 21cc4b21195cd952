import { listed } from "@dogged/text";
import { z } from "zod";
import type { Host } from "../contracts/host.js";
import type { TaskRun } from "../task/progress.js";
import { installedDependencies, setupCommandFor } from "../worktree/dependencies.js";
import { openRunWorktree } from "../worktree/isolation.js";
import { worktreeRemoveStep } from "../worktree/remove-step.js";
import { StepFailure } from "./outside-step.js";

/** A worktree whose files are a commit's, with changes. `tree` is the snapshot that stands for that commit. */
export const commitWorktreeSchema = z.object({
  directory: z.string(),
  commit: z.string(),
  tree: z.string(),
  /** A git tree with the merged changes that no snapshot shows. */
  unseen: z.string().optional(),
});
export type CommitWorktree = z.infer<typeof commitWorktreeSchema>;

/** Makes a worktree from a commit, and sets it up as the config says. `step` names it too. Throws a `StepFailure`. */
export async function openWorktreeAt(run: TaskRun, step: string, commit: string): Promise<CommitWorktree> {
  const opened = await openRunWorktree(run, { step, name: step, commit }, run.host.defaults.worktree);
  if ("worktree" in opened) return { directory: opened.worktree.directory, commit, tree: opened.worktree.base };
  const hint = "Check `worktree` in the config.";
  throw new StepFailure("setup-failed", opened.outcome.message ?? "The worktree could not be made.", { hint });
}

/** Removes a worktree if it holds nothing but the snapshot `spent`, and says whether it did. */
export async function closeWorktree(run: TaskRun, step: string, directory: string, spent: string): Promise<boolean> {
  const removal = { directory, spent, source: run.host.project.root };
  return (await run.step({ step, attempt: 1 }, worktreeRemoveStep, removal)).removed;
}

/** What to do if the project has installed dependencies, which a new worktree lacks, and no command that installs them. */
export function setUpAdvice({ project, defaults }: Host): string | undefined {
  const installed = defaults.worktree ? [] : installedDependencies(project.root);
  const command = installed.length > 0 && setupCommandFor(project.root);
  if (!command) return undefined;
  const setting = `\`worktree: { setup: ${JSON.stringify(command)} }\``;
  return `A new worktree lacks ${listed(installed)}. Put ${setting} in .dogged/config.yaml.`;
}
