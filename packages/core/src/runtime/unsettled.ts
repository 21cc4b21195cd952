// Changes that matter to a run, and that only a person can say whether to keep.
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { DoggedError, PROGRAM } from "@dogged/errors";
import { systemDisk, unlessMissing } from "@dogged/system";
import { pathsBetween, type Snapshots } from "@dogged/workspace";
import type { Outcome, Unsettled } from "../contracts/events.js";
import type { Host } from "../contracts/host.js";
import type { RunState } from "../contracts/run-state.js";
import { keepPatch } from "../guard/repair.js";
import { UNDO_STEP } from "../guard/reports.js";
import { readRun } from "../run/checkpoint.js";
import type { Journal } from "../run/journal.js";
import { isFinal } from "../run/status.js";
import type { AttemptRunner } from "../step/attempt.js";

const REASON = "unsettled-changes";

export function unsettledOutcome({ id, unsettled }: RunState): Outcome | undefined {
  if (unsettled.length === 0) return undefined;
  const canUndo = unsettled.some(({ found, restored }) => found !== restored);
  const keep = `Keep the files as they are now with \`${PROGRAM} resume ${id}\``;
  return {
    status: "blocked",
    reason: REASON,
    message: unsettled.map(({ message }) => message).join("\n"),
    hint: canUndo ? `${keep}, or put them back with \`${PROGRAM} resume ${id} --undo\`.` : `${keep}.`,
  };
}

/** Puts files back, apart from those that have changed again since the question. */
async function putBack(journal: Journal, snapshots: Snapshots, unsettled: Unsettled, paths: string[]): Promise<void> {
  const { root, found, restored } = unsettled;
  await journal.assertOwner();
  const { before, after, changes } = await snapshots.restore(restored, { paths, expected: found });
  if (changes.length === 0) return;
  const attempt = journal.memory.reports.filter(({ step }) => step === UNDO_STEP).length + 1;
  const patch = join(journal.paths.directory, "undone", `undo.${attempt}.patch`);
  await keepPatch(snapshots, after, before, patch);
  const undone = changes.map(({ path }) => path);
  const patched = { before: after, after: before };
  journal.record({ type: "step.changed", step: UNDO_STEP, attempt, root, before, after, undone, patch, patched });
}

/** Takes a resume as the answer to the run's question, if it has stopped to ask one. */
export async function settle(runner: AttemptRunner, undo: boolean): Promise<void> {
  const { journal } = runner;
  const { state } = journal;
  if (state.outcome?.reason !== REASON) {
    if (!undo) return;
    throw new DoggedError("nothing-to-undo", `Run ${state.id} has not asked whether to keep or undo any change.`, {
      hint: `${PROGRAM} resume ${state.id}`,
    });
  }
  const kept = new Set<string>();
  for (const unsettled of state.unsettled) {
    const { root, include, found, restored } = unsettled;
    const snapshots = runner.snapshots(root, include);
    const paths = await pathsBetween(snapshots, found, restored);
    if (undo) await putBack(journal, snapshots, unsettled, paths);
    const differing = new Set(await pathsBetween(snapshots, (await snapshots.take()).tree, restored));
    for (const path of paths) if (differing.has(path)) kept.add(path);
  }
  journal.record({ type: "run.settled", kept: [...kept] });
}

const marksOf = (host: Host): string => join(host.project.directory, "unsettled");

/** Leaves a mark by which later runs find the question without reading every journal. */
export function markUnsettled(host: Host, id: string): void {
  mkdirSync(marksOf(host), { recursive: true, mode: 0o700 });
  writeFileSync(join(marksOf(host), id), "");
}

/** A new run takes the files as they are, so it is told of those that another run has asked about in vain. */
export async function warnOfUnsettled(host: Host, root: string): Promise<void> {
  for (const id of (await unlessMissing(systemDisk.list(marksOf(host)))) ?? []) {
    const [read] = await Promise.allSettled([readRun(host, id)]);
    const state = read.status === "fulfilled" ? read.value.state : undefined;
    const open = state && !isFinal(state.outcome?.status) ? state.unsettled : [];
    if (open.length === 0) await systemDisk.remove(join(marksOf(host), id));
    for (const { message } of open.filter((unsettled) => unsettled.root === root))
      host.warn(`This run takes the files as they are, and run ${id} still waits for your word on some. ${message}`);
  }
}
