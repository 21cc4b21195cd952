// Which task starts next, and on what terms. Pure.
import type { Task } from "../request.js";
import { type BacklogData, type Entry, entriesOf, type Start, type Stop } from "./state.js";

const LONGEST_STREAK = 3;
/** Every task would stop for these. */
const HALTING = ["check-cannot-run", "branch-checked-out", "branch-rewound"];
/** At most this many tasks share a commit. */
const LARGEST_GROUP = 12;

const WRITES_TESTS =
  /^(?:(?:write|add|create) (?:(?!with |and )\S+ ){0,3}|\S+ )?(?:tests?|specs?) (?:for|of|that|in|to)\b|^(?:write|add|create) (?:(?!with |and )\S+ ){0,3}(?:tests?|specs?)\b/i;

export const writesTests = ({ expectsFailingTests, title }: Task): boolean =>
  expectsFailingTests || WRITES_TESTS.test(title);

const isOpen = ({ status }: Entry): boolean => status === "pending" || status === "running" || status === "blocked";

/** The needs that keep a task from starting. */
export const unmetNeeds = (data: BacklogData, { task }: Entry): Entry[] => entriesOf(data, task.needs).filter(isOpen);

/** The stops for which the night has ended, if it has. */
export function haltingStops({ streak }: BacklogData): readonly Stop[] | undefined {
  return streak.length >= LONGEST_STREAK || HALTING.includes(streak[0]?.reason ?? "") ? streak : undefined;
}

/** The unfinished tasks that need one of these, or work on top of it. */
function takersOf(data: BacklogData, ids: readonly string[]): Entry[] {
  const takes = ({ task, start }: Entry): boolean =>
    [...task.needs, ...(start?.carries ?? [])].some((id) => ids.includes(id));
  return data.entries.filter((entry) => isOpen(entry) && takes(entry));
}

/** The held tasks that no other held task has taken on. */
function lastHeld({ entries }: BacklogData): Entry[] {
  const held = entries.filter(({ status }) => status === "held");
  return held.filter((entry) => !held.some((other) => other !== entry && other.held?.group.includes(entry.task.id)));
}

/** Held work goes to the tasks that need it, or, if none does, to the next in the list. */
function carriedBy(data: BacklogData, entry: Entry): string[] {
  const needed = entriesOf(data, entry.task.needs).filter(({ status }) => status === "held");
  const unclaimed = lastHeld(data).filter(
    (other) =>
      data.entries.indexOf(other) < data.entries.indexOf(entry) && takersOf(data, other.held?.group ?? []).length === 0,
  );
  const group = entriesOf(data, [...new Set([...needed, ...unclaimed].flatMap(({ held }) => held?.group ?? []))]);
  return group.filter(({ status }) => status === "held").map(({ task }) => task.id);
}

/** A task may leave tests failing only if a later one can still make them pass. */
function startOf(data: BacklogData, entry: Entry): Start {
  const carries = carriedBy(data, entry);
  const { task } = entry;
  const strict = { carries, commits: entriesOf(data, carries).flatMap(({ held }) => held?.commit ?? []) };
  if ((carries.length === 0 && !writesTests(task)) || carries.length + 1 >= LARGEST_GROUP) return strict;
  const later = data.entries.slice(data.entries.indexOf(entry) + 1);
  const hasTaker = takersOf(data, [...carries, task.id]).some((other) => other !== entry) || later.some(isOpen);
  if (!hasTaker) return strict;
  return { ...strict, mayHold: carries.length > 0 || task.expectsFailingTests ? "yes" : "if-only-tests" };
}

/** The next task to start, and the terms of its try unless that has begun. `isIdle`: no task is at work. */
export function nextTask(data: BacklogData, isIdle: boolean): { entry: Entry; start?: Start | undefined } | undefined {
  const entry = data.entries.find(
    (candidate) => candidate.status === "pending" && unmetNeeds(data, candidate).length === 0,
  );
  if (entry) return { entry, start: entry.start ? undefined : startOf(data, entry) };
  const left = isIdle ? lastHeld(data).find(({ held }) => takersOf(data, held?.group ?? []).length === 0) : undefined;
  const carries = entriesOf(data, left?.held?.group ?? []).filter((other) => other !== left && other.status === "held");
  return left && { entry: left, start: { carries: carries.map(({ task }) => task.id), commits: [], finishes: true } };
}
