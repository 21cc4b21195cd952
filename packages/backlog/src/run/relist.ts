// What an edited list means for the tasks as they stand.
import { NO_USAGE } from "@dogged/core";
import type { Task } from "../request.js";
import type { Entry } from "./state.js";

const STATUS = { open: "pending", done: "done", skipped: "skipped" } as const;

/** What an agent is told of a task, and judged by. */
const termsOf = ({ title, text, criteria, checks }: Task): string => JSON.stringify([title, text, criteria, checks]);

/** Whether a task of the list differs in more than its line. */
export const differs = (known: Task | undefined, now: Task): boolean =>
  JSON.stringify({ ...known, line: 0 }) !== JSON.stringify({ ...now, line: 0 });

/** All that belongs to one try. */
export const NO_TRY: Partial<Entry> = {
  ...{ start: undefined, place: undefined, earlierPlace: undefined, held: undefined },
  ...{ goals: undefined, goal: undefined, stop: undefined, isLanding: undefined, note: undefined },
};

/** Its next try starts a new conversation. With `keepsWork`, that goes on from the files of the last. */
export function beginAnew(entry: Entry, keepsWork: boolean): void {
  const earlierPlace = keepsWork ? (entry.place ?? entry.earlierPlace) : undefined;
  Object.assign(entry, NO_TRY, { status: "pending", earlierPlace });
}

function newEntry(task: Task, tries: number = 0): Entry {
  const note = task.state === "skipped" ? "The list has it as put off or cancelled." : undefined;
  return { task, status: STATUS[task.state], tries, messages: [], concerns: [], usage: NO_USAGE, note };
}

function edited(entry: Entry, task: Task, keepsTitles: boolean): Entry {
  const { task: old, status } = entry;
  const isReopened = task.state === "open" && old.state !== "open";
  const isAnother = task.state === "open" && task.title !== old.title && !keepsTitles;
  if (status === "done")
    return isAnother || (isReopened && !entry.commit)
      ? { ...newEntry(task, entry.tries), usage: entry.usage }
      : { ...entry, task };
  const next = { ...entry, task };
  if (task.state !== "open" && old.state === "open") {
    // Whoever ticked it, no check has shown that it is done.
    return {
      ...next,
      status: "skipped",
      stop: undefined,
      note: "It was closed in the list, so Dogged has not verified it.",
    };
  }
  if (isReopened || (status !== "skipped" && termsOf(task) !== termsOf(old))) beginAnew(next, true);
  return next;
}

/** The entries in the list's new order. One that has left the list stays if anything was done for it. */
export function withTasks(
  entries: readonly Entry[],
  order: readonly string[],
  changed: readonly Task[],
  keepsTitles: boolean,
): Entry[] {
  const known = new Map(entries.map((entry) => [entry.task.id, entry]));
  for (const task of changed) {
    const entry = known.get(task.id);
    known.set(task.id, entry ? edited(entry, task, keepsTitles) : newEntry(task));
  }
  const listed = new Set(order);
  const gone = entries.flatMap((entry): Entry[] => {
    if (listed.has(entry.task.id) || (entry.tries === 0 && !entry.commit)) return [];
    if (entry.status === "done" || entry.status === "running") return [entry];
    // So that it counts as reopened if it comes back.
    const task = { ...entry.task, state: "skipped" } as const;
    return [{ ...entry, task, status: "skipped", stop: undefined, note: "It is no longer in the list." }];
  });
  return [...order.flatMap((id) => known.get(id) ?? []), ...gone];
}

/** The entries of a list before any work. `earlier`: the commit of each task that an earlier run has done. */
export function firstEntries(tasks: readonly Task[], earlier: ReadonlyMap<string, string>): Entry[] {
  return tasks.map((task) => {
    const commit = earlier.get(task.id);
    return { ...newEntry(task), ...(commit !== undefined && { status: "done", commit }) };
  });
}
