import { stopFor, type TaskResult } from "@dogged/core";
import type { Halt, Outcome } from "../replay/call.js";
import type { Pass } from "../run/pass.js";
import type { CallFacts } from "../types.js";

export function factsOf({ text, usage, durationMs, files, changes, undone }: TaskResult): CallFacts {
  return {
    ...{ text, usage, durationMs, changedFiles: changes.map(({ path }) => path) },
    ...(files.answer && { artifactPath: files.answer }),
    ...(undone && { undone }),
    ...(files.patch && { patchPath: files.patch }),
  };
}

/** A task's result as the outcome of a call. The script gets `facts`, with `ok` and `error`. */
export function outcomeOfTask(pass: Pass, result: TaskResult, facts: object): Outcome | Halt {
  const halt = stopFor(pass.run, result);
  if (halt) return { halt };
  const { ok, failure, changes, after } = result;
  const paths = changes.map(({ path }) => path);
  const error = failure?.message;
  return { value: { ok, ...facts, error }, error, wrote: after ? { paths, tree: after } : undefined };
}
