// What is left to do with a run's work. The journal cannot know it, as people commit and merge without Dogged.
// This file loads no schema: see `glance.ts`.
import { existsSync } from "node:fs";
import { isActive, type Outstanding, type RunHeadline, type RunView, shellWord } from "@dogged/core";
import type { DeliveryView } from "@dogged/delivery";
import { isDoggedError, PROGRAM } from "@dogged/errors";
import { type Edit, uncommittedEdits, unmergedBranches } from "@dogged/workspace";

type Warn = (message: string) => void;

/** Where a run that has stopped left its work, if it has not handed that over. */
export interface LeftWork {
  readonly id: string;
  readonly workspace: string;
  readonly worktree?: string | undefined;
  readonly branches?: readonly Pick<DeliveryView, "branch" | "commit">[] | undefined;
  /** Some of the files that it changed in the workspace, and when it ended. */
  readonly edit?: Edit | undefined;
}

export type NextStep = Pick<Outstanding, "work" | "command" | "branches">;

export function deliveriesOf({ delivery, deliveries }: RunHeadline): readonly DeliveryView[] {
  return (deliveries ?? (delivery ? [delivery] : [])) as readonly DeliveryView[];
}

/** `isOld` spares the search for its work in the workspace, if that needs git. */
export function leftWorkOf(view: RunHeadline, isOld: boolean = false): LeftWork | undefined {
  const { id, workspace, status, worktree, size } = view;
  if (isActive(status) || view.parent || view.imported || view.readOnly) return undefined;
  const delivered = deliveriesOf(view);
  if (delivered.length > 0) {
    const local = delivered.filter(({ pushedTo, pullRequest }) => !view.shipped && !pushedTo && !pullRequest);
    const branches = local.map(({ branch, commit }) => ({ branch, commit }));
    return branches.length > 0 && status !== "cancelled" ? { id, workspace, branches } : undefined;
  }
  if (status !== "succeeded" || view.applied || size?.files === 0) return undefined;
  if (worktree) return { id, workspace, worktree };
  return size ? { id, workspace, edit: { paths: size.paths, at: Date.parse(view.updatedAt), isOld } } : undefined;
}

async function stepsIn(root: string, all: readonly LeftWork[]): Promise<[string, NextStep][]> {
  const edits = all.flatMap(({ id, edit }) => (edit ? [{ id, ...edit }] : []));
  const made = all.flatMap(({ id, branches = [] }) => branches.map((branch) => ({ id, ...branch })));
  const [uncommitted, unmerged] = await Promise.all([uncommittedEdits(root, edits), unmergedBranches(root, made)]);
  const merging = (id: string): NextStep => {
    const branches = unmerged.flatMap((each) => (each.id === id ? [each.branch] : []));
    return { work: "merge", command: `git merge ${branches.map(shellWord).join(" ")}`, branches };
  };
  return [
    ...uncommitted.map(({ id }): [string, NextStep] => [id, { work: "ship", command: `${PROGRAM} ship ${id}` }]),
    ...unmerged.map(({ id }): [string, NextStep] => [id, merging(id)]),
  ];
}

/** By id, for the runs of one project whose work still waits. Git is asked once for each workspace. */
export async function nextSteps(all: readonly LeftWork[], warn: Warn): Promise<Map<string, NextStep>> {
  const steps = new Map<string, NextStep>();
  for (const { id, worktree } of all)
    if (worktree && existsSync(worktree)) steps.set(id, { work: "apply", command: `${PROGRAM} apply ${id}` });
  for (const root of new Set(all.map(({ workspace }) => workspace))) {
    const here = all.filter(({ workspace }) => workspace === root);
    try {
      for (const [id, step] of await stepsIn(root, here)) steps.set(id, step);
    } catch (error) {
      if (!isDoggedError(error)) throw error;
      warn(`Dogged cannot tell which work in ${root} is committed. ${error.message}`);
    }
  }
  return steps;
}

/** What a plain "succeeded" would hide. */
export function caveatsOf({
  status,
  forced,
  unreadMessages,
}: RunHeadline): Pick<Outstanding, "forced" | "unreadMessages"> {
  if (status !== "succeeded") return {};
  const hasUnread = typeof unreadMessages === "number" && unreadMessages > 0;
  return { ...(forced === true && { forced }), ...(hasUnread && { unreadMessages }) };
}

/** Adds `outstanding`, and drops the advice to apply or merge once that is no longer true. */
async function withOutstanding(view: RunView, warn: Warn): Promise<RunView> {
  const left = leftWorkOf(view);
  const step = left && (await nextSteps([left], warn)).get(view.id);
  const outstanding = { ...step, ...caveatsOf(view) };
  const isMerged = left?.branches !== undefined && view.hint?.startsWith("git merge ");
  const isStale = !step && (isMerged || view.hint === `${PROGRAM} apply ${view.id}`);
  return {
    ...view,
    ...(isStale && { hint: undefined }),
    ...(Object.keys(outstanding).length > 0 && { outstanding }),
  };
}

/** `withOutstanding`, and the actions for finished work, which do not depend on the kind of run that did it. */
export async function withNextSteps(given: RunView, warn: Warn): Promise<RunView> {
  const view = await withOutstanding(given, warn);
  const { status, parent, imported, readOnly, size, outstanding, overview } = view;
  if (status !== "succeeded" || parent || imported || readOnly || !size?.files) return view;
  const actions = [...overview.actions, ...(outstanding?.work ? ["ship"] : []), "revise"];
  return { ...view, overview: { ...overview, actions } };
}
