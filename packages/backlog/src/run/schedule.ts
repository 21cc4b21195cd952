// Which task starts next, and on what terms. Pure.
import type { Task } from "../request.js";
import { firstEntries } from "./relist.js";
import { type BacklogData, type Entry, type Listing, needsOf, type Start, type Stop } from "./state.js";

const LONGEST_STREAK = 3;
/** Every task would stop for these. */
const HALTING = ["check-cannot-run", "branch-checked-out", "branch-rewound"];
/** At most this many tasks share a commit. */
const LARGEST_GROUP = 12;

const WRITES_TESTS =
  /^(?:(?:write|add|create) (?:(?!with |and )\S+ ){0,3}|\S+ )?(?:tests?|specs?) (?:for|of|that|in|to)\b|^(?:write|add|create) (?:(?!with |and )\S+ ){0,3}(?:tests?|specs?)\b/i;

/** As spec-kit's `[US1]`. */
const LABELS = /^(?:\[\w+\] )+/;

export const writesTests = ({ expectsFailingTests, title, section }: Task): boolean =>
  expectsFailingTests || WRITES_TESTS.test(title.replace(LABELS, "")) || /^tests for\b/i.test(section.at(-1) ?? "");

const isOpen = ({ status }: Entry): boolean => status === "pending" || status === "running" || status === "blocked";
const isHeld = ({ status }: Entry): boolean => status === "held";
const idsOf = (entries: readonly Entry[]): string[] => entries.map(({ task }) => task.id);

/** The tasks that keep one from starting: its needs, and any that must land with those that are held. */
export function unmetNeeds(data: Listing, entry: Entry): Entry[] {
  const needs = needsOf(data, entry);
  const held = idsOf(needs.filter(isHeld));
  const finishes = ({ start }: Entry): boolean =>
    Boolean(start?.finishes && start.carries.some((id) => held.includes(id)));
  return [
    ...needs,
    ...(held.length > 0 ? data.entries.filter((other) => other !== entry && finishes(other)) : []),
  ].filter(isOpen);
}

/** The ids of the open tasks as they would start one at a time, if each lands. `done`: those of earlier runs. */
export function startingOrder(tasks: readonly Task[], done: ReadonlyMap<string, string>): string[] {
  const data = { entries: firstEntries(tasks, done) };
  // Needs are worked out once. Asking `nextTask` for each task would take many seconds on the longest lists.
  const waiting = data.entries.filter(isOpen).map((entry) => ({ entry, needs: unmetNeeds(data, entry) }));
  const order: string[] = [];
  for (;;) {
    const at = waiting.findIndex(({ needs }) => !needs.some(isOpen));
    const [next] = at < 0 ? [] : waiting.splice(at, 1);
    if (!next) return order;
    next.entry.status = "done";
    order.push(next.entry.task.id);
  }
}

/** The stops for which the run has ended, if it has. */
export function haltingStops({ streak }: BacklogData): readonly Stop[] | undefined {
  return streak.length >= LONGEST_STREAK || HALTING.includes(streak[0]?.reason ?? "") ? streak : undefined;
}

/** The unfinished tasks that need one of these, or work on top of it. */
function takersOf(data: BacklogData, ids: readonly string[]): Entry[] {
  const takes = (entry: Entry): boolean =>
    [...idsOf(needsOf(data, entry)), ...(entry.start?.carries ?? [])].some((id) => ids.includes(id));
  return data.entries.filter((entry) => isOpen(entry) && takes(entry));
}

/** These held tasks, those whose work they hold, and those that have worked on top of any of them. In the list's order. */
function groupOf(data: BacklogData, first: readonly Entry[]): Entry[] {
  const held = first.length > 0 ? data.entries.filter(isHeld) : [];
  const ids = new Set(idsOf(first));
  for (const id of ids)
    for (const entry of held) if (entry.held?.group.includes(id)) for (const other of entry.held.group) ids.add(other);
  return held.filter(({ task }) => ids.has(task.id));
}

/** The held tasks that no unfinished task needs. */
const unclaimed = (data: BacklogData): Entry[] =>
  data.entries.filter((entry) => isHeld(entry) && takersOf(data, idsOf(groupOf(data, [entry]))).length === 0);

/** Tests that come under a later heading are for later code, so they cannot make the tests before them pass. */
const opensPhaseAfter = ({ task }: Entry, { task: before }: Entry): boolean =>
  writesTests(task) && !writesTests(before) && task.section.join("\n") !== before.section.join("\n");

/** The work of a held task is in the commit of any that has taken it on. */
function carrying(group: readonly Entry[], own?: Entry): Start {
  const last = group.filter(
    ({ task }) => !group.some(({ held, task: other }) => other !== task && held?.group.includes(task.id)),
  );
  return {
    carries: idsOf(group.filter((entry) => entry !== own)),
    commits: last.flatMap((entry) => (entry === own ? [] : (entry.held?.commit ?? []))),
  };
}

/** A task may leave tests failing only if a later one can still make them pass. */
function mayHold(data: BacklogData, entry: Entry, group: readonly Entry[]): Start["mayHold"] {
  const { task } = entry;
  if ((group.length === 0 && !writesTests(task)) || group.length + 1 >= LARGEST_GROUP) return undefined;
  // Where the list says who needs the tests, the last of those tasks must make them pass.
  const isLinked = !writesTests(task) && needsOf(data, entry).some(isHeld);
  const later = isLinked ? [] : data.entries.slice(data.entries.indexOf(entry) + 1).filter(isOpen);
  const takers = [...takersOf(data, idsOf([...group, entry])), ...later];
  if (takers.every((other) => other === entry || opensPhaseAfter(other, entry))) return undefined;
  return group.length > 0 || task.expectsFailingTests ? "yes" : "if-only-tests";
}

interface Next {
  readonly entry: Entry;
  /** The terms of its try, unless that has begun. */
  readonly start?: Start | undefined;
}

/** The last task of a held group makes all of it land. */
function finishing(group: readonly Entry[]): Next | undefined {
  const entry = group.at(-1);
  return entry && { entry, start: { ...carrying(group, entry), finishes: true } };
}

/** Held work goes to the tasks that need it, or, if none does, to the next in the list. `isIdle`: no task is at work. */
export function nextTask(data: BacklogData, isIdle: boolean): Next | undefined {
  const at = data.entries.findIndex((entry) => entry.status === "pending" && unmetNeeds(data, entry).length === 0);
  const entry = data.entries[at];
  if (!entry) return isIdle ? finishing(groupOf(data, unclaimed(data).slice(0, 1))) : undefined;
  if (entry.start) return { entry };
  const before = unclaimed(data).filter((other) => data.entries.indexOf(other) < at);
  const needed = needsOf(data, entry).filter(isHeld);
  const ofEarlierPhase = needed.filter((other) => opensPhaseAfter(entry, other));
  if (ofEarlierPhase.length > 0) return finishing(groupOf(data, ofEarlierPhase));
  const group = groupOf(data, [...needed, ...before]);
  return { entry, start: { ...carrying(group), mayHold: mayHold(data, entry, group) } };
}
