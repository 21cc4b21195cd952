import { runChildTask, warnOfUnmatchedProtect } from "@dogged/core";
import type { z } from "zod";
import type { Call, Halt, Outcome, Work, WorkContext } from "../replay/call.js";
import type { Pass } from "../run/pass.js";
import { firstLine } from "../run/view.js";
import type { GoalResult } from "../types.js";
import { whoFor } from "./agent.js";
import type { goalSchema } from "./options.js";
import { outcomeOfTask } from "./task.js";

export function goalCall(pass: Pass, { description, ...fields }: z.output<typeof goalSchema>): Call<GoalResult> {
  const { run } = pass;
  const { limits, worktree: isolate, ...goal } = fields;
  const label = firstLine(run.host.redact(description ?? goal.objective), 60);
  const request = { ...goal, ...whoFor(run.input, goal) };
  const perform = async ({ step }: WorkContext): Promise<Outcome | Halt> => {
    // The script decides what becomes of a goal that is blocked.
    const result = await runChildTask(run, { step, label, isolate, kind: "goal", request, limits, unattended: true });
    const { id: runId, status = "failed", reason = result.failure?.category, view } = result.child ?? {};
    const changedFiles = result.changes.map(({ path }) => path);
    return outcomeOfTask(pass, result, {
      runId,
      status,
      reason,
      turns: view?.turns ?? 0,
      usage: result.usage,
      changedFiles,
    });
  };
  return {
    kind: "goal",
    label,
    fields,
    effort: "process",
    readsWorkspace: true,
    async prepare(): Promise<Work> {
      warnOfUnmatchedProtect(run, goal.protect);
      return { writes: !goal.readOnly, perform };
    },
    read: ({ value }) => value as GoalResult,
  };
}
