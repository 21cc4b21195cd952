// A task's own checks run when it lands. A later task may break them, so at the end all run once more.
import { join } from "node:path";
import {
  clip,
  closeWorktree,
  DEFAULT_LIMITS,
  doOutside,
  openWorktreeAt,
  outsideStep,
  StepFailure,
  shortCommit,
} from "@dogged/core";
import { strictCommand } from "@dogged/shell-commands";
import { z } from "zod";
import { writesTests } from "./schedule.js";
import type { BacklogRun, Entry } from "./state.js";

const checkSchema = z.object({ task: z.string(), command: z.string() });
type Check = z.infer<typeof checkSchema>;

export const recheckStep = outsideStep({
  name: "backlog-recheck",
  input: z.object({ directory: z.string(), checkDir: z.string(), checks: z.array(checkSchema) }),
  value: z.object({ failing: z.array(checkSchema), tree: z.string() }),
  async run({ directory, checkDir, checks }, attempt): Promise<{ failing: Check[]; tree: string }> {
    const timeoutMs = attempt.limits.checkTimeoutMs ?? DEFAULT_LIMITS.checkTimeoutMs;
    const failing: Check[] = [];
    for (const [index, { task, command }] of checks.entries()) {
      const call = {
        command: strictCommand(command),
        cwd: join(directory, checkDir),
        timeoutMs,
        env: { DOGGED_TASK: task },
      };
      const { exitCode } = await attempt.command(`check-${index + 1}`, { ...call, purpose: "check" });
      attempt.signal.throwIfAborted();
      if (exitCode !== 0) failing.push({ task, command });
    }
    return { failing, tree: (await attempt.snapshots(directory).take()).tree };
  },
});

/** Those of a task that writes tests first may say that its tests fail, which is to change. */
export const lastingChecks = ({ task, landing, status }: Entry): readonly string[] =>
  task.expectsFailingTests || (writesTests(task) && (status !== "done" || !landing)) ? [] : task.checks;

export async function recheckEarlierTasks(run: BacklogRun): Promise<void> {
  const { tip: commit, entries, rechecked, perTask, landed, terms } = run.state.data;
  if (perTask || landed.length === 0 || rechecked?.commit === commit) return;
  const all = entries
    .filter((entry) => entry.status === "done" && entry.commit !== undefined && entry.commit !== commit)
    .flatMap((entry) => lastingChecks(entry).map((command) => ({ task: entry.task.id, command })));
  const checks = [
    ...new Map(all.map((check) => [check.command.includes("DOGGED_TASK") ? check : check.command, check])).values(),
  ];
  if (checks.length === 0) return;
  const step = `recheck-${shortCommit(commit)}`;
  try {
    const { directory } = await openWorktreeAt(run, `${step}~worktree`, commit);
    const input = { directory, checkDir: terms.checkDir ?? ".", checks };
    const { failing, tree } = await doOutside(run, { step, label: "checks of earlier tasks" }, recheckStep, input);
    await closeWorktree(run, `${step}~remove`, directory, tree);
    const concerns = failing.map(({ task, command }) => ({
      code: "check-fails-later",
      message: `${task}: its check \`${clip(command, 200)}\` passed when it landed, and fails at the end of the branch.`,
    }));
    run.record({ type: "backlog.rechecked", commit, concerns });
  } catch (error) {
    if (!(error instanceof StepFailure)) throw error;
    const message = `The checks of earlier tasks could not be run at the end of the branch: ${error.message}`;
    run.record({ type: "backlog.rechecked", commit, concerns: [{ code: "unproven", message }] });
  }
}
