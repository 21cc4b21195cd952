import { join } from "node:path";
import type { StepType } from "@dogged/core";
import { z } from "zod";
import { outcomeStepOf, type ScriptRun } from "../run/state.js";
import { outcomeStep } from "./call.js";
import { writersOf } from "./writers.js";

const leftSchema = z.record(z.string(), z.array(z.string()));

/** Given paths by the snapshot that should hold them, lists those that differ in the workspace now. */
export const driftStep: StepType<z.infer<typeof leftSchema>, string[]> = {
  name: "script-drift",
  input: leftSchema,
  result: z.array(z.string()),
  async run(left, attempt): Promise<string[]> {
    const snapshots = attempt.snapshots();
    const { tree: now } = await snapshots.take();
    const drifted: string[][] = [];
    for (const [tree, paths] of Object.entries(left)) {
      const differing = new Set((await snapshots.diff(tree, now)).map(({ path }) => path));
      drifted.push(paths.filter((path) => differing.has(path)));
    }
    return drifted.flat().sort();
  },
};

async function leftByCalls(run: ScriptRun): Promise<Record<string, string[]>> {
  const writers = Object.values(run.state.data.calls)
    .flatMap(({ call, execution }) => (execution?.writes && execution.order ? { call, execution } : []))
    .sort((a, b) => (a.execution.order ?? 0) - (b.execution.order ?? 0));
  const lastTree = new Map<string, string>();
  for (const { call, execution } of writers) {
    const { wrote } = await run.step({ step: outcomeStepOf(call, execution), attempt: 1 }, outcomeStep, {});
    if (wrote) for (const path of wrote.paths) lastTree.set(path, wrote.tree);
  }
  const left: Record<string, string[]> = {};
  for (const [path, tree] of lastTree) {
    left[tree] ??= [];
    left[tree].push(path);
  }
  return left;
}

/** Names the files that finished calls wrote and that someone else has changed since. */
export async function reportDrift(run: ScriptRun, resumedAt: number): Promise<void> {
  const left = await leftByCalls(run);
  const ref = { step: "drift", attempt: 1, label: "Looking for changed files" };
  // An earlier look that was cut off would be taken up with its old input.
  while (run.finishedAt(ref) !== undefined || `drift#${ref.attempt}` in run.state.open) ref.attempt++;
  const paths: string[] = [];
  for (const path of Object.keys(left).length > 0 ? await run.step(ref, driftStep, left) : []) {
    if ((await writersOf(run, join(run.state.root, path), resumedAt)).length === 0) paths.push(path);
  }
  if (paths.length > 0 || run.state.data.drift.length > 0) run.record({ type: "script.drifted", paths });
}
