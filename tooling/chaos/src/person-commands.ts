// How a person carries a run on, given where it stands.
import { isFinal, type RunView } from "@dogged/core";
import { isAsking } from "./person-audit.js";
import type { Work } from "./person-work.js";
import { pick, type Random } from "./seeded.js";

export const CHOICES = [
  "resume",
  "resume --undo",
  "resume --keep",
  "merge by hand, then resume",
  "pause, then resume",
  "cancel",
  "clear",
  "a new goal",
  "rerun --rollback",
  "apply",
  "apply --keep",
  "merge by hand, then apply",
] as const;
export type Choice = (typeof CHOICES)[number];

export interface Standing {
  readonly view: RunView;
  readonly work: Work;
  /** The last `resume` or `apply` ended with conflicts. */
  readonly hasConflicts: boolean;
  readonly isApplied: boolean;
  /** The trials are over, and the run is only to be brought to its end. */
  readonly isCalm: boolean;
}

const times = <Item>(count: number, item: Item): Item[] => Array<Item>(count).fill(item);

function options({ view, work, hasConflicts, isApplied, isCalm }: Standing): (Choice | undefined)[] {
  const rerun: Choice[] = work.kind === "workflow" ? times(2, "rerun --rollback") : [];
  const detours: Choice[] = isCalm ? [] : ["clear", "a new goal", ...rerun];
  if (isFinal(view.status)) {
    if (!view.worktree || isApplied) return [undefined, undefined, ...detours];
    if (!hasConflicts) return [...times<Choice>(8, "apply"), ...detours];
    return [...times<Choice>(2, "merge by hand, then apply"), "apply --keep", ...(isCalm ? [] : (["apply"] as const))];
  }
  const others: Choice[] = isCalm
    ? []
    : [...detours, "cancel", "a new goal", ...times<Choice>(3, "pause, then resume")];
  if (hasConflicts) {
    const settling: Choice[] = [
      ...times<Choice>(6, "merge by hand, then resume"),
      ...times<Choice>(4, "resume --keep"),
    ];
    return [...settling, ...others];
  }
  return [...times<Choice>(8, "resume"), ...times<Choice>(isAsking(view) ? 8 : 0, "resume --undo"), ...others];
}

/** `undefined`: the person is done with the run. */
export const choose = (standing: Standing, random: Random): Choice | undefined => pick(random, options(standing));
