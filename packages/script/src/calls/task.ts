import { exhaustedBudget, type TaskResult } from "@dogged/core";
import type { Halt, Outcome } from "../replay/call.js";
import { budgetOutcome } from "../replay/gate.js";
import type { Pass } from "../run/pass.js";
import type { CallFacts } from "../types.js";

/** A task's result as the outcome of a call. `extra` is added to what the script gets. */
export function outcomeOfTask(pass: Pass, result: TaskResult, extra: object): Outcome | Halt {
  const { ok, text, usage, durationMs, failure, files, changes, after, undone } = result;
  if (failure?.category === "budget") {
    return { halt: budgetOutcome(exhaustedBudget(pass.run.allowance()) ?? "tokens", pass.topId) };
  }
  if (failure?.category === "merge-conflict") {
    return { halt: { status: "blocked", reason: failure.category, message: failure.message, hint: failure.hint } };
  }
  const paths = changes.map(({ path }) => path);
  const facts: CallFacts = {
    ...{ text, usage, durationMs, changedFiles: paths },
    ...(files.answer && { artifactPath: files.answer }),
    ...(undone && { undone }),
    ...(files.patch && { patchPath: files.patch }),
  };
  const error = failure?.message;
  return { value: { ok, ...facts, ...extra, error }, error, wrote: after ? { paths, tree: after } : undefined };
}
