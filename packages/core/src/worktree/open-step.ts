import { join } from "node:path";
import { hasCode, messageOf } from "@dogged/errors";
import { createWorktree, createWorktreeAt, noteGivenFiles } from "@dogged/workspace";
import { z } from "zod";
import { DEFAULT_LIMITS } from "../contracts/limits.js";
import type { Attempt, StepSummary, StepType } from "../contracts/step-type.js";
import { describeCommand } from "../step/describe-command.js";
import { stopOf } from "../step/interruption.js";
import { fileNameFor, projectPaths, worktreePrefix } from "../store/paths.js";
import { inWorkspaceTurn } from "../store/workspace-turn.js";
import { worktreeSchema } from "./merge-step.js";

export type Worktree = z.infer<typeof worktreeSchema>;

const openingSchema = z.object({
  /** Names it among the run's worktrees. */
  name: z.string(),
  /** A shell command that makes it ready, and patterns of ignored files to copy. See `host.defaults.worktree`. */
  setup: z.string().optional(),
  copy: z.array(z.string()).readonly().optional(),
  /** Default: the workspace's files as they are now. */
  commit: z.string().optional(),
});

type Opening = z.infer<typeof openingSchema>;

const openedSchema = z.object({
  /** After `interrupted`, a further attempt of the step makes it anew. */
  status: z.enum(["ready", "failed", "interrupted", "withdrawn"]),
  /** Absent if none was made. */
  worktree: worktreeSchema.optional(),
  /** When it began to be made. */
  since: z.number().optional(),
  message: z.string().optional(),
});
export type Opened = z.infer<typeof openedSchema>;

function directoryFor({ host, runId, runCreatedAt }: Attempt, name: string): string {
  return join(projectPaths(host.project).worktrees, worktreePrefix(runId, runCreatedAt) + fileNameFor(name));
}

async function makeWorktree(attempt: Attempt, directory: string, { copy, commit }: Opening): Promise<string> {
  const source = attempt.snapshots();
  const look = async (): Promise<{ tree: string }> => ({ tree: (await source.take()).tree });
  if (commit) {
    await attempt.assertOwner();
    return createWorktreeAt({ source: attempt.snapshots(attempt.host.project.root), directory, commit, copy });
  }
  const { tree } = await attempt.once("source", z.object({ tree: z.string() }), () =>
    inWorkspaceTurn(source.root, look),
  );
  await attempt.assertOwner();
  await createWorktree({ source, directory, tree, copy });
  return tree;
}

/** Makes a worktree from the workspace as it is now, or from a commit. What its set-up command changes is never merged back. */
export const worktreeOpenStep: StepType<Opening, Opened> = {
  name: "worktree-open",
  input: openingSchema,
  result: openedSchema,
  async run(opening, attempt): Promise<Opened> {
    const { name, setup } = opening;
    if (attempt.signal.aborted && !attempt.hasCalled("setup")) return { status: stopOf(attempt) };
    const since = attempt.startedAt;
    const directory = directoryFor(attempt, name);
    const place = attempt.snapshots(directory);
    let tree: string;
    try {
      tree = await makeWorktree(attempt, directory, opening);
    } catch (error) {
      if (!hasCode(error, "invalid-pattern", "git-unavailable", "git-failed")) throw error;
      return { status: "failed", message: `The worktree could not be made: ${messageOf(error)}` };
    }
    // A remote call is set up in the checkout where it runs.
    if (!setup || attempt.host.executorAbilities.setsUpWorktrees) {
      await noteGivenFiles(place);
      return { status: "ready", worktree: { directory, base: tree }, since };
    }
    const timeoutMs = attempt.limits.checkTimeoutMs ?? DEFAULT_LIMITS.checkTimeoutMs;
    const result = await attempt.command("setup", { command: setup, cwd: directory, timeoutMs, purpose: "setup" });
    await noteGivenFiles(place);
    const worktree = { directory, base: (await place.take()).tree };
    const mayRetry = attempt.attempt < (attempt.limits.maxFailures ?? DEFAULT_LIMITS.maxFailures);
    if (result.outcome === "cancelled" || (result.outcome === "lost" && mayRetry))
      return { status: stopOf(attempt), worktree };
    if (result.outcome === "exited" && result.exitCode === 0) return { status: "ready", worktree, since };
    return { status: "failed", worktree, message: `The worktree's set-up command ${describeCommand(result)}` };
  },
  summarize({ status, message }): StepSummary {
    if (status === "failed") return { status, category: "setup-failed", message };
    return { status: status === "ready" ? "succeeded" : "cancelled" };
  },
};
