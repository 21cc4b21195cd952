import { existsSync } from "node:fs";
import { DoggedError } from "@dogged/errors";
import type { Snapshots, TreePair } from "@dogged/workspace";
import type { Host } from "../plugin/host.js";
import { isRunEvent, type RunEventOf } from "../run/events.js";
import type { RunState } from "../run/state.js";
import { runEvents } from "../runtime/inspect.js";
import { readRun } from "../store/checkpoint.js";
import { readSnapshots } from "../store/snapshots.js";

export type StepChange = RunEventOf<"step.changed">;

/** All that a run's steps have reported of the files, in order. */
export async function readChanges(host: Host, id: string): Promise<StepChange[]> {
  const changes: StepChange[] = [];
  for await (const { event } of runEvents(host, id, {})) {
    if (isRunEvent(event) && event.type === "step.changed") changes.push(event);
  }
  return changes;
}

/** Two trees that differ by these changes, and by nothing that happened between them. */
export async function combined(
  snapshots: Snapshots,
  [first, ...rest]: readonly TreePair[],
): Promise<TreePair | undefined> {
  return first && snapshots.compose([first, ...rest]);
}

/** The changes in the run's own folder, each with the name of the part that made it. An isolated task's are its merge. */
export async function changesByPart(host: Host, state: RunState): Promise<(StepChange & { part: string })[]> {
  const kind = host.registry.runKind(state.kind);
  const roots = [state.workspace, state.worktree?.directory];
  return (await readChanges(host, state.id))
    .filter(({ root, step }) => roots.includes(root) && !(state.worktree && step.startsWith("apply-")))
    .map((change) => ({ ...change, part: kind.partOf?.(change.step) ?? change.step.split("~", 1)[0] ?? "" }));
}

export const isPartOf = (part: string, name: string): boolean => part === name || part.startsWith(`${name}/`);

export function unknownPart(id: string, name: string, parts: readonly string[]): DoggedError {
  const known = [...new Set(parts)].slice(-12);
  return new DoggedError("unknown-step", `No step ${JSON.stringify(name)} of run ${id} has changed a file.`, {
    hint: known.length > 0 ? `Choose one such as: ${["start", ...known].join(", ")}` : `dogged status ${id}`,
  });
}

/** A run under version 1 rules has only whole snapshots, in which anyone's edits are mixed. */
export function assertReports({ rules }: Snapshots, id: string): void {
  if (rules.version > 1) return;
  throw new DoggedError("unsupported-command", `Run ${id} is from an earlier Dogged, which kept no such record.`, {
    hint: `Each step's patch is named in: dogged report ${id}`,
  });
}

/** What a run's steps changed, in all or in one part. Of a run in a worktree, all is what that holds. */
export async function runChanges(host: Host, id: string, part?: string): Promise<TreePair | undefined> {
  const { state } = await readRun(host, id);
  const snapshots = await readSnapshots(host, id);
  assertReports(snapshots, id);
  const { directory = "", base, start: before, removed } = state.worktree ?? {};
  if (before && base && part === undefined) {
    if (removed) return { before, after: base };
    if (existsSync(directory)) return { before, after: (await snapshots.takeWith(base)).tree };
  }
  const changes = await changesByPart(host, state);
  const chosen = changes.filter((change) => part === undefined || isPartOf(change.part, part));
  if (part !== undefined && part !== "start" && chosen.length === 0)
    throw unknownPart(
      id,
      part,
      changes.map((change) => change.part),
    );
  return combined(snapshots, chosen);
}
