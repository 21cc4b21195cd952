import { join } from "node:path";
import { hasCode, messageOf } from "@dogged/errors";
import { createWorktree, noteGivenFiles } from "@dogged/workspace";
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
});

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

/** Makes a worktree from the workspace as it is now. What its set-up command changes is never merged back. */
export const worktreeOpenStep: StepType<z.infer<typeof openingSchema>, Opened> = {
  name: "worktree-open",
  input: openingSchema,
  result: openedSchema,
  async run({ name, setup, copy }, attempt): Promise<Opened> {
    if (attempt.signal.aborted && !attempt.hasCalled("setup")) return { status: stopOf(attempt) };
    const since = attempt.startedAt;
    const source = attempt.snapshots();
    const directory = directoryFor(attempt, name);
    const { tree } = await attempt.once("source", z.object({ tree: z.string() }), () =>
      inWorkspaceTurn(source.root, async () => ({ tree: (await source.take()).tree })),
    );
    await attempt.assertOwner();
    const place = attempt.snapshots(directory);
    try {
      await createWorktree({ source, directory, tree, copy });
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
