import { type ChildResult, childStep, exhaustedBudget, snapshotStep } from "@dogged/core";
import type { z } from "zod";
import type { Call, Halt, Outcome } from "../replay/call.js";
import { budgetOutcome } from "../replay/gate.js";
import type { Pass } from "../run/pass.js";
import { firstLine } from "../run/view.js";
import type { GoalResult } from "../types.js";
import { whoFor } from "./agent.js";
import type { goalSchema } from "./options.js";

type Request = Omit<z.output<typeof goalSchema>, "description">;

/** A goal that a pause or the script's own budget stopped is taken up again by a further attempt of its step. */
async function driveGoal(
  pass: Pass,
  step: string,
  label: string,
  { limits, ...goal }: Request,
): Promise<ChildResult | Halt> {
  const { run } = pass;
  const input = {
    kind: "goal",
    name: step,
    request: { ...goal, ...whoFor(run.input, goal) },
    limits,
    unattended: true,
  };
  for (let attempt = 1; ; attempt++) {
    const ref = { step, attempt, label };
    const isRecorded = run.finishedAt(ref) !== undefined;
    const result = await run.step(ref, childStep, input);
    if (result.status !== "paused" && result.status !== "budget-limited") return result;
    if (isRecorded) continue;
    run.signal.throwIfAborted();
    const hint = `dogged resume ${pass.topId}`;
    if (result.status === "paused") return { halt: { status: "paused", reason: "requested", hint } };
    const budget = exhaustedBudget(run.allowance());
    return budget ? { halt: budgetOutcome(budget, pass.topId) } : result;
  }
}

export function goalCall(pass: Pass, { description, ...request }: z.output<typeof goalSchema>): Call<GoalResult> {
  const { run } = pass;
  const label = firstLine(run.host.redact(description ?? request.objective), 60);
  const perform = async (step: string): Promise<Outcome | Halt> => {
    const { tree: since } = await run.step({ step: `${step}~before`, attempt: 1, label }, snapshotStep, {});
    const child = await driveGoal(pass, step, label, request);
    if ("halt" in child) return child;
    const { tree, changes } = await run.step({ step: `${step}~after`, attempt: 1, label }, snapshotStep, { since });
    const { id: runId, status, reason, usage, message = `The goal is ${status}.` } = child;
    // A person's edit while the goal stood still is none of its doing.
    const reported = child.changed && new Set(child.changed);
    const paths = changes.map(({ path }) => path).filter((path) => reported?.has(path) ?? true);
    const error = status === "succeeded" ? undefined : message;
    const value = {
      ok: !error,
      runId,
      status,
      reason,
      turns: child.view.turns ?? 0,
      usage,
      changedFiles: paths,
      error,
    };
    return { value, error, wrote: { paths, tree } };
  };
  return {
    kind: "goal",
    label,
    fields: request,
    effort: "process",
    readsWorkspace: true,
    prepare: async () => ({ writes: !request.readOnly, perform: ({ step }) => perform(step) }),
    read: ({ value }) => Object(value),
  };
}
