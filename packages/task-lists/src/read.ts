import { hasCode } from "@dogged/errors";
import { clip, clipTail } from "@dogged/text";
import { checkCount, indexById, needCounter, needsFirst, unknownDependency } from "./check.js";
import { located } from "./error.js";
import { failingTestsJudge } from "./failing-tests.js";
import type { ListEntry, TaskListOptions } from "./format.js";
import { groupsAbove, tasksByGroup } from "./groups.js";
import type { Entry } from "./ids.js";
import { parseFile } from "./parse.js";
import type { ListedTask, TaskList } from "./schema.js";
import { addSequence } from "./sequence.js";

const MAX_CONTEXT = 4000;
const MAX_GROUP_PROSE = 2000;
const MAX_WARNINGS = 50;

type Warn = (line: number, what: string) => void;
type Members = ReadonlyMap<ListEntry, readonly Entry[]>;

/** For each entry, the ids of the tasks that its own `needs` stand for. */
function resolveNeeds(entries: readonly Entry[], members: Members, file: string, warn: Warn): Map<ListEntry, string[]> {
  const byId = indexById(entries, file);
  const count = needCounter(file);
  const resolve = (entry: Entry, id: string): readonly Entry[] => {
    const need = byId.get(id);
    const line = entry.needLines?.get(id) ?? entry.line;
    if (!need) {
      if ((entry.state ?? "open") === "open") throw unknownDependency(entry, id, { ids: byId.keys(), file, line });
      warn(line, `${entry.id} needs ${clip(id, 200)}, which is not in the list. It is not open, so this is ignored.`);
      return [];
    }
    // A group waits for its own tasks anyway.
    if (groupsAbove(need, file).includes(entry)) return [];
    if (groupsAbove(entry, file).includes(need)) {
      warn(line, `${entry.id} needs ${id}, of which it is a part. This is ignored.`);
      return [];
    }
    const tasks = members.get(need) ?? [need];
    count(tasks.length, line);
    return tasks;
  };
  return new Map(
    entries.map((entry) => [entry, (entry.needs ?? []).flatMap((id) => resolve(entry, id).map((task) => task.id))]),
  );
}

/** A cycle among tasks that will never run holds nothing up, and old lists have them. */
function inOrderOfNeeds(tasks: readonly ListedTask[], file: string, warnings: string[]): ListedTask[] {
  try {
    return needsFirst(tasks, file);
  } catch (error) {
    if (!(error instanceof Error && hasCode(error, "dependency-cycle"))) throw error;
    const open = new Set(tasks.filter(({ state }) => state === "open").map(({ id }) => id));
    for (const task of tasks) if (!open.has(task.id)) task.needs = task.needs.filter((id) => open.has(id));
    warnings.push(`${error.message} None of them is open, so this is ignored.`);
    return needsFirst(tasks, file);
  }
}

/** A group's checks hold only once all of it is done, so they go to its last task, which waits for the others. */
function handDownChecks(members: Members, ordered: readonly ListedTask[]): void {
  const places = new Map(ordered.map(({ id }, place) => [id, place]));
  for (const [{ checks = [] }, entries] of members) {
    if (checks.length === 0) continue;
    const all = entries.flatMap(({ id }) => ordered[places.get(id) ?? -1] ?? []);
    const required = all.filter(({ optional, state }) => !optional && state !== "skipped");
    const tasks = (required.length > 0 ? required : all).sort(
      (a, b) => (places.get(a.id) ?? 0) - (places.get(b.id) ?? 0),
    );
    const last = tasks.pop();
    if (!last) continue;
    last.checks = [...new Set([...last.checks, ...checks])];
    last.needs = [...new Set([...last.needs, ...tasks.map(({ id }) => id)])];
  }
}

function proseOf({ text = "", criteria = [] }: ListEntry): string {
  return clip([text, ...criteria.map((criterion) => `- ${criterion}`)].join("\n").trim(), MAX_GROUP_PROSE);
}

/** Reads a list in any known format. Throws a `TaskListError` for one that cannot be worked through. */
export function readTaskList(bytes: Uint8Array, options: TaskListOptions): TaskList {
  const file = options.name;
  const list = parseFile(bytes, options);
  const warnings = [...(list.warnings ?? [])];
  const warn: Warn = (line, what) => void warnings.push(located(file, line, what));
  const members = tasksByGroup(list.entries, file);
  const leaves = list.entries.filter((entry) => !members.has(entry));
  checkCount(leaves, file);

  const ownNeeds = resolveNeeds(list.entries, members, file, warn);
  const prose = new Map([...members.keys()].map((group) => [group, proseOf(group)]));
  const expectsFailingTests = failingTestsJudge();
  const count = needCounter(file);
  const ranked = leaves.map((entry) => {
    const groups = groupsAbove(entry, file);
    const chain = [...groups, entry];
    const needs = [...new Set(chain.flatMap((each) => ownNeeds.get(each) ?? []))];
    count(needs.length, entry.line);
    const { id, title, text = "", criteria = [], checks = [], state = "open", context = "", line } = entry;
    const section = [...(chain[0]?.section ?? []), ...groups.map((group) => group.title)];
    const above = groups.map((group) => prose.get(group) ?? "");
    const task: ListedTask = {
      id,
      title,
      text,
      criteria,
      checks,
      needs,
      state: state === "open" && groups.some((group) => group.state === "skipped") ? "skipped" : state,
      optional: chain.some(({ optional }) => optional),
      section,
      context: clipTail([context, ...above].filter(Boolean).join("\n\n"), MAX_CONTEXT),
      line,
      expectsFailingTests:
        entry.expectsFailingTests ??
        expectsFailingTests({ title, details: [text, ...criteria], section, notes: [entry.note ?? context, ...above] }),
    };
    return { task, priority: chain.findLast(({ priority }) => priority !== undefined)?.priority ?? Number.MAX_VALUE };
  });

  const tasks = ranked.sort((a, b) => a.priority - b.priority).map(({ task }) => task);
  // What is added from here on points backwards in this order, so it makes no cycle.
  const ordered = inOrderOfNeeds(tasks, file, warnings);
  handDownChecks(members, ordered);
  if (list.sequential) {
    const parallel = new Set(leaves.filter((entry) => entry.parallel).map(({ id }) => id));
    addSequence(ordered, { parallel, count, warn });
  }
  if (warnings.length > MAX_WARNINGS) {
    const more = warnings.splice(MAX_WARNINGS - 1).length;
    warn(0, `There are ${more} more warnings.`);
  }
  const { format, title, branch } = list;
  return { format, ...(title ? { title } : {}), ...(branch ? { branch } : {}), tasks, warnings };
}
