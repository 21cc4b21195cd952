import { listed, oneLine } from "@dogged/text";
import { z } from "zod";
import { tooManyTasks } from "../check.js";
import { located, TaskListError } from "../error.js";
import type { ListEntry, OtherMark, ParsedList } from "../format.js";
import { MAX_TASKS } from "../schema.js";
import { isRecord, type JsonDocument } from "./document.js";
import * as field from "./fields.js";

const MEDIUM = 2;
const STATUSES = { done: "done", open: "pending" };

const taskSchema = z.object({
  id: field.id,
  title: field.prose.refine(Boolean, "expected a title"),
  description: field.prose,
  details: field.prose,
  testStrategy: field.prose,
  acceptanceCriteria: field.criteria,
  checks: field.commands,
  dependencies: field.ids,
  priority: field.priority,
  status: field.status,
  subtasks: z.array(z.unknown()).nullish(),
});
type Task = z.infer<typeof taskSchema>;

/** The tasks of each tag. A file from before tags has them at its top, as `master`. */
export function tagsOf(root: unknown): Map<string, unknown[]> {
  if (!isRecord(root)) return new Map();
  if (Array.isArray(root.tasks)) return new Map([["master", root.tasks]]);
  return new Map(
    Object.entries(root).flatMap(([tag, value]) =>
      isRecord(value) && Array.isArray(value.tasks) ? [[tag, value.tasks]] : [],
    ),
  );
}

function entryOf(json: JsonDocument, object: unknown, task: Task, needs: string[]): ListEntry {
  return {
    id: task.id,
    title: oneLine(task.title),
    text: field.paragraphs(task.description, { Details: task.details }),
    criteria: [...task.acceptanceCriteria, task.testStrategy].filter(Boolean),
    checks: task.checks,
    ...json.needs(object, "dependencies", needs),
    state: field.stateOf(task.status),
    line: json.lineOf(object),
    mark: json.mark(object, "status", STATUSES),
  };
}

function entriesOf(json: JsonDocument, objects: readonly unknown[]): ListEntry[] {
  const tasks = objects.map((object) => ({ object, task: json.fields(object, taskSchema) }));
  const taskIds = new Set(tasks.map(({ task }) => task.id));
  let count = 0;
  return tasks.flatMap(({ object, task }) => {
    const parent = { ...entryOf(json, object, task, task.dependencies), priority: task.priority ?? MEDIUM };
    count += task.subtasks?.length || 1;
    if (count > MAX_TASKS) throw tooManyTasks(json.source.name, parent.line);
    const full = (id: string): string => (id.includes(".") ? id : `${task.id}.${id}`);
    const subtasks = (task.subtasks ?? []).map((each) => ({ each, subtask: json.fields(each, taskSchema) }));
    const siblings = new Set(subtasks.map(({ subtask }) => full(subtask.id)));
    const children = subtasks.map(({ each, subtask }): ListEntry => {
      const id = full(subtask.id);
      // A bare number is a sibling's, and a task's only where no sibling has it.
      const isTask = (need: string): boolean => taskIds.has(need) && !siblings.has(full(need));
      const entry = entryOf(
        json,
        each,
        subtask,
        subtask.dependencies.map((need) => (isTask(need) ? need : full(need))),
      );
      // Task Master offers no subtask of a task that is done.
      const state = entry.state === "open" ? (parent.state ?? "open") : (entry.state ?? "open");
      return { ...entry, id, state, parent };
    });
    return [parent, ...children];
  });
}

/** The marks of a tag that is not read, and whose faults therefore do not matter. */
function marksOf(json: JsonDocument, objects: readonly unknown[], within: string): OtherMark[] {
  return objects.filter(isRecord).flatMap((object) => {
    const key = `${within}.${field.id.safeParse(object.id).data}`;
    const done = field.stateOf(field.status.safeParse(object.status).data) === "done";
    const subtasks = Array.isArray(object.subtasks) ? marksOf(json, object.subtasks, key) : [];
    return [{ key, done, mark: json.mark(object, "status", STATUSES) }, ...subtasks];
  });
}

export function parseTaskMaster(json: JsonDocument, tags: ReadonlyMap<string, readonly unknown[]>): ParsedList {
  const { name: file, tag: wanted } = json.source;
  const filled = [...tags].filter(([, tasks]) => tasks.length > 0).map(([tag]) => tag);
  const tag = wanted ?? (filled.length > 1 ? "master" : (filled[0] ?? [...tags.keys()][0] ?? "master"));
  const tasks = tags.get(tag);
  if (!tasks || (wanted === undefined && tasks.length === 0 && filled.length > 0)) {
    const what =
      wanted === undefined ? "The list has several tags, and none was chosen." : `The list has no tag "${tag}".`;
    throw new TaskListError("unknown-tag", what, {
      file,
      hint: `Choose one of its tags: ${listed([...tags.keys()])}.`,
    });
  }
  const others = wanted === undefined ? filled.filter((other) => other !== tag) : [];
  return {
    format: "task-master",
    entries: entriesOf(json, tasks),
    otherMarks: [...tags].flatMap(([other, objects]) => (other === tag ? [] : marksOf(json, objects, other))),
    ticksParents: true,
    warnings: others.length > 0 ? [located(file, 0, `Only the tag ${tag} is read, and not ${listed(others)}.`)] : [],
  };
}
