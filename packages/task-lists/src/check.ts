import { clip, suggest } from "@dogged/text";
import { TaskListError } from "./error.js";
import { type ListedTask, MAX_TASKS, taskIdSchema } from "./schema.js";

type Named = Pick<ListedTask, "id"> & { readonly line?: number };
type Needing = Named & { readonly needs: readonly string[] };

const NAMED_IN_CYCLE = 20;

/** Groups multiply dependencies, so their number has a limit of its own. */
const MAX_NEEDS = 1_000_000;

export function tooManyTasks(file: string, line: number | undefined): TaskListError {
  const what = `The list has over ${MAX_TASKS.toLocaleString("en")} tasks, which is the limit.`;
  return new TaskListError("list-too-large", what, { file, line, hint: "Split the list." });
}

/** Gives a function that is told of dependencies as they are made, and throws once there are too many. */
export function needCounter(file: string): (count: number, line: number) => void {
  let total = 0;
  return (count, line) => {
    total += count;
    if (total <= MAX_NEEDS) return;
    const what = `The list has over ${MAX_NEEDS.toLocaleString("en")} dependencies, which is the limit.`;
    const hint = "Let one task need the large group, and the others need that task.";
    throw new TaskListError("list-too-large", what, { file, line, hint });
  };
}

export function checkCount(tasks: readonly { readonly line?: number }[], file: string): void {
  if (tasks.length === 0) {
    const hint = 'Write each task as a checkbox, such as "- [ ] Add a search field".';
    throw new TaskListError("no-tasks", "The list has no tasks.", { file, line: 1, hint });
  }
  if (tasks.length > MAX_TASKS) throw tooManyTasks(file, tasks[MAX_TASKS]?.line);
}

/** Refuses an id that is unfit or repeated. */
export function indexById<Task extends Named>(tasks: readonly Task[], file: string): Map<string, Task> {
  const byId = new Map<string, Task>();
  for (const task of tasks) {
    const { id, line } = task;
    if (!taskIdSchema.safeParse(id).success) {
      const hint = "An id is one line of at most 200 visible characters.";
      throw new TaskListError("invalid-list", `${JSON.stringify(clip(id, 60))} cannot be an id.`, { file, line, hint });
    }
    const first = byId.get(id);
    if (first) {
      const what = `The id ${id} is repeated${first.line ? `: line ${first.line} has it too` : ""}.`;
      throw new TaskListError("repeated-id", what, { file, line, hint: "Give each task an id of its own." });
    }
    byId.set(id, task);
  }
  return byId;
}

export function unknownDependency(
  task: Named,
  need: string,
  { ids, file, line = task.line }: { ids: Iterable<string>; file: string; line?: number | undefined },
): TaskListError {
  const close = suggest(
    need,
    [...ids].filter((id) => id !== task.id),
  );
  const hint = `${close ? `Did you mean ${close}? ` : ""}Name the id of a task in the list, or remove the dependency.`;
  const who = line === task.line ? task.id : `${task.id} (line ${task.line})`;
  const what = `${who} needs ${JSON.stringify(clip(need, 200))}, which is not in the list.`;
  return new TaskListError("unknown-dependency", what, { file, line, hint });
}

function cycleError(cycle: readonly Named[], file: string): TaskListError {
  const ids = cycle.map(({ id }) => id);
  if (ids.length > NAMED_IN_CYCLE) ids.splice(NAMED_IN_CYCLE - 1, ids.length - NAMED_IN_CYCLE, "…");
  const what = `The tasks form a cycle, in which each needs the next: ${[...ids, ids[0]].join(" -> ")}.`;
  const hint = "Remove one of these dependencies.";
  return new TaskListError("dependency-cycle", what, { file, line: cycle[0]?.line, hint });
}

/** The tasks in their own order, except that what a task needs is moved before it. */
export function needsFirst<Task extends Needing>(tasks: readonly Task[], file: string): Task[] {
  const byId = indexById(tasks, file);
  const placed = new Set<Task>();
  const entered = new Set<Task>();
  for (const root of tasks) {
    // A chain can be longer than the call stack is deep.
    const path = [{ task: root, next: 0 }];
    for (let top = path.at(-1); top; top = path.at(-1)) {
      entered.add(top.task);
      const id = top.task.needs[top.next++];
      if (id === undefined) {
        placed.add(top.task);
        path.pop();
        continue;
      }
      const need = byId.get(id);
      if (!need) throw unknownDependency(top.task, id, { ids: byId.keys(), file });
      if (placed.has(need)) continue;
      if (entered.has(need)) {
        const walked = path.map(({ task }) => task);
        throw cycleError(walked.slice(walked.indexOf(need)), file);
      }
      path.push({ task: need, next: 0 });
    }
  }
  return [...placed];
}

/** Throws a `TaskListError` for no tasks, too many, an unfit or repeated id, an unknown dependency or a cycle. */
export function checkTasks(tasks: readonly Needing[], name: string): void {
  checkCount(tasks, name);
  needsFirst(tasks, name);
}
