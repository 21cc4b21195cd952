// Changes that matter to a run, and that only a person can say whether to keep.
import { DoggedError } from "@dogged/errors";
import type { Outcome, Unsettled } from "../run/events.js";
import type { RunState } from "../run/state.js";
import { listed } from "../text/listed.js";
import type { Runner } from "./runner.js";

const REASON = "unsettled-changes";

export function unsettledOutcome({ id, unsettled }: RunState): Outcome | undefined {
  if (unsettled.length === 0) return undefined;
  const canUndo = unsettled.some(({ found, restored }) => found !== restored);
  const keep = `Keep the files as they are now with \`dogged resume ${id}\``;
  return {
    status: "blocked",
    reason: REASON,
    message: unsettled.map(({ message }) => message).join("\n"),
    hint: canUndo ? `${keep}, or put them back with \`dogged resume ${id} --undo\`.` : `${keep}.`,
  };
}

/** Whether the run has stopped to ask, so that a resume is the answer. */
export const hasAsked = ({ outcome }: RunState): boolean => outcome?.reason === REASON;

async function putBack(runner: Runner, { root, include, found, restored }: Unsettled): Promise<string[]> {
  const snapshots = runner.snapshots(root, include);
  const paths = (await snapshots.diff(found, restored)).map(({ path }) => path);
  await runner.journal.assertOwner();
  const { changes, kept } = await snapshots.restore(restored, { paths });
  if (kept) runner.host.warn(`These files could not be put back: ${listed(kept.map(({ path }) => path))}.`);
  return changes.map(({ path }) => path);
}

/** Carries out `resume --undo`, and gives the files that it changed. What it overwrites stays in the snapshots. */
export async function undoUnsettled(runner: Runner): Promise<string[]> {
  const { state } = runner;
  if (!hasAsked(state)) {
    throw new DoggedError("nothing-to-undo", `Run ${state.id} has not asked whether to keep or undo any change.`, {
      hint: `dogged resume ${state.id}`,
    });
  }
  const undone: string[] = [];
  for (const unsettled of state.unsettled) undone.push(...(await putBack(runner, unsettled)));
  return undone;
}
