import { existsSync } from "node:fs";
import { DoggedError, PROGRAM } from "@dogged/errors";
import type { Snapshots, TreePair } from "@dogged/workspace";
import { isRunEvent, type RunEventOf } from "../contracts/events.js";
import type { Host } from "../contracts/host.js";
import type { RunState } from "../contracts/run-state.js";
import { readRun } from "../run/checkpoint.js";
import { readEvents, readSnapshots } from "../run/read.js";

export type StepChange = RunEventOf<"step.changed">;

/** All that a run's steps have reported of the files, in order. */
export async function readChanges(host: Host, id: string): Promise<StepChange[]> {
  const changes: StepChange[] = [];
  const { state } = await readRun(host, id);
  for await (const { event } of readEvents(host, state.id)) {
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

/** Where one step of a run stands in its history. One that changed nothing has no `change`. */
export interface Entry {
  /** The name by which people know it. */
  readonly part: string;
  readonly change?: StepChange | undefined;
}

/** The steps that have ended, with their changes in the run's own folder. An isolated task's are its merge. */
export async function historyOf(host: Host, state: RunState): Promise<Entry[]> {
  const kind = host.registry.runKind(state.kind);
  const roots = [state.workspace, state.worktree?.directory];
  const entries: Entry[] = [];
  for await (const { event } of readEvents(host, state.id)) {
    if (!isRunEvent(event) || (event.type !== "step.changed" && event.type !== "step.finished")) continue;
    if (state.worktree && /^(apply|remove-worktree)-\d+$/.test(event.step)) continue;
    const part = kind.partOf?.(event.step) ?? event.step.split("~", 1)[0] ?? "";
    entries.push({ part, change: event.type === "step.changed" && roots.includes(event.root) ? event : undefined });
  }
  return entries;
}

export const isPartOf = (part: string, name: string): boolean => part === name || part.startsWith(`${name}/`);

export function assertPart(id: string, name: string, history: readonly Entry[]): void {
  if (name === "start" || history.some(({ part }) => isPartOf(part, name))) return;
  const known = [...new Set(history.flatMap(({ part, change }) => (part && change ? [part] : [])))].slice(-12);
  throw new DoggedError("unknown-step", `Run ${id} has no finished step ${JSON.stringify(name)}.`, {
    hint: `Choose one such as: ${["start", ...known].join(", ")}`,
  });
}

/** A run under version 1 rules has only whole snapshots, in which anyone's edits are mixed. */
export function assertReports({ rules }: Snapshots, id: string): void {
  if (rules.version > 1) return;
  throw new DoggedError("unsupported-command", `Run ${id} is from an earlier Dogged, which kept no such record.`, {
    hint: `Each step's patch is named in: ${PROGRAM} report ${id}`,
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
  const history = await historyOf(host, state);
  if (part !== undefined) assertPart(id, part, history);
  const chosen = part === undefined ? history : history.filter((entry) => isPartOf(entry.part, part));
  const changes = chosen.flatMap(({ change }) => change ?? []);
  return combined(snapshots, changes);
}
