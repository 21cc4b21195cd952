import { join } from "node:path";
import { pathsBetween, type StepType } from "@dogged/core";
import { z } from "zod";
import type { ScriptRun } from "../run/state.js";
import { type Writers, writtenByCalls } from "./writers.js";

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
      const differing = new Set(await pathsBetween(snapshots, tree, now));
      drifted.push(paths.filter((path) => differing.has(path)));
    }
    return drifted.flat().sort();
  },
  summarize: (paths) => ({ status: "succeeded", texts: [{ name: "changed since", text: paths.join("\n") }] }),
};

async function leftByCalls(run: ScriptRun): Promise<Record<string, string[]>> {
  const lastTree = new Map<string, string>();
  for (const { paths, tree } of await writtenByCalls(run)) for (const path of paths) lastTree.set(path, tree);
  const left: Record<string, string[]> = {};
  for (const [path, tree] of lastTree) {
    left[tree] ??= [];
    left[tree].push(path);
  }
  return left;
}

/** Names the files that finished calls wrote and that someone else has changed since. */
export async function reportDrift(run: ScriptRun, writers: Writers): Promise<void> {
  const left = await leftByCalls(run);
  const ref = { step: "drift", attempt: 1, label: "Looking for changed files" };
  // An earlier look that was cut off would be taken up with its old input.
  while (run.finishedAt(ref) !== undefined || `drift#${ref.attempt}` in run.state.open) ref.attempt++;
  const { root } = run.state;
  const differing = Object.keys(left).length > 0 ? await run.step(ref, driftStep, left) : [];
  const calls = await writers.of(differing.map((path) => join(root, path)));
  const paths = differing.filter((path) => calls.get(join(root, path))?.length === 0);
  if (paths.length > 0 || run.state.data.drift.length > 0) run.record({ type: "script.drifted", paths });
}
