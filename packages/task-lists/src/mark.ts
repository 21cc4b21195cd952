import { clip } from "@dogged/text";
import { indexById } from "./check.js";
import { TaskListError } from "./error.js";
import type { ListEntry, Mark, TaskListOptions } from "./format.js";
import { groupsAbove, tasksByGroup } from "./groups.js";
import { type ParsedFile, parseFile } from "./parse.js";

type Edit = readonly [mark: Mark, text: string];

function edited({ bom, text }: ParsedFile, edits: readonly Edit[]): Uint8Array {
  let result = bom;
  let from = 0;
  for (const [{ start, end }, replacement] of edits.toSorted(([a], [b]) => a.start - b.start)) {
    result += text.slice(from, start) + replacement;
    from = end;
  }
  return new TextEncoder().encode(result + text.slice(from));
}

/** The file with one task ticked or unticked, and no other byte changed but the marks of groups that follow it. */
export function markTask(bytes: Uint8Array, id: string, done: boolean, options: TaskListOptions): Uint8Array {
  const file = options.name;
  const list = parseFile(bytes, options);
  const members = tasksByGroup(list.entries, file);
  const task = indexById(
    list.entries.filter((entry) => entry.id === id),
    file,
  ).get(id);
  if (!task || members.has(task)) {
    const what = task ? `${id} only groups other tasks.` : `The list has no task ${JSON.stringify(clip(id, 200))}.`;
    throw new TaskListError("unknown-task", what, { file, line: task?.line, hint: "Name a task of the list." });
  }
  const differs = ({ state }: ListEntry): boolean => (state === "done") !== done;
  const complete = (group: ListEntry): boolean =>
    (members.get(group) ?? []).every(
      (each) => each === task || each.state === "done" || (each.optional && !task.optional),
    );
  const groups = list.ticksParents && differs(task) ? groupsAbove(task, file) : [];
  const changed = [task, ...groups.filter((group) => !done || complete(group))].filter(differs);
  return edited(
    list,
    changed.map(({ mark }) => [mark, done ? mark.done : mark.open]),
  );
}

interface Place {
  readonly mark: Mark;
  readonly text: string;
  readonly done: boolean;
  /** The key of the place before it. */
  readonly follows: string | undefined;
}

/** Every mark, by its id and by how often that id has come before. */
function placesOf({ entries, otherMarks = [], text }: ParsedFile): Map<string, Place> {
  const marks = [
    ...entries.map(({ id, mark, state }) => ({ key: id, mark, done: state === "done" })),
    ...otherMarks.map(({ key, mark, done }) => ({ key: `\n${key}`, mark, done })),
  ];
  const seen = new Map<string, number>();
  const places = new Map<string, Place>();
  let follows: string | undefined;
  for (const { key, mark, done } of marks) {
    seen.set(key, (seen.get(key) ?? 0) + 1);
    const unique = `${seen.get(key)} ${key}`;
    places.set(unique, { mark, done, follows, text: text.slice(mark.start, mark.end) });
    follows = unique;
  }
  return places;
}

/** `after` with every mark as it was in `before`. Other edits stay, and a task that is new is not done. */
export function restoreMarks(before: Uint8Array, after: Uint8Array, options: TaskListOptions): Uint8Array {
  const list = parseFile(after, options);
  const old = placesOf(parseFile(before, options));
  const now = placesOf(list);
  // A task that stands where another has vanished is that task, reworded.
  const vanished = new Map([...old].filter(([key]) => !now.has(key)).map(([key, { follows }]) => [follows, key]));
  const edits: Edit[] = [];
  let previous: string | undefined;
  for (const [key, { mark, text, done }] of now) {
    previous = old.has(key) ? key : (vanished.get(previous) ?? key);
    const was = old.get(previous);
    if (was?.text === text) continue;
    if (was?.text && text) edits.push([mark, was.text]);
    else if (done !== (was?.done ?? false)) edits.push([mark, done ? mark.open : mark.done]);
  }
  return edited(list, edits);
}
