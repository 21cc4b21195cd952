import { TaskListError } from "./error.js";
import type { ListEntry } from "./format.js";

const MAX_DEPTH = 32;

/** The groups above an entry, outermost first. */
export function groupsAbove(entry: ListEntry, file: string): ListEntry[] {
  const groups: ListEntry[] = [];
  for (let group = entry.parent; group; group = group.parent) {
    if (group === entry) {
      const what = `The groups form a cycle: ${[entry, ...groups, entry].map(({ id }) => id).join(" -> ")}.`;
      throw new TaskListError("dependency-cycle", what, { file, line: entry.line, hint: "Remove one of the parents." });
    }
    if (groups.unshift(group) > MAX_DEPTH && new Set(groups).size === groups.length) {
      const what = `${entry.id} lies in over ${MAX_DEPTH} groups, which is the limit.`;
      throw new TaskListError("list-too-large", what, { file, line: entry.line, hint: "Nest the tasks less deeply." });
    }
    // The walk has entered a cycle from outside, and one of its members can name it.
    if (groups.length > MAX_DEPTH) return groupsAbove(group, file);
  }
  return groups;
}

/** The tasks in each group, at any depth. An entry that is no key is a task. */
export function tasksByGroup<Entry extends ListEntry>(
  entries: readonly Entry[],
  file: string,
): Map<ListEntry, Entry[]> {
  const members = new Map<ListEntry, Entry[]>();
  for (const { parent } of entries) if (parent) members.set(parent, []);
  for (const entry of entries) {
    const groups = groupsAbove(entry, file);
    if (!members.has(entry)) for (const group of groups) members.get(group)?.push(entry);
  }
  return members;
}
