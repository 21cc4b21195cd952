import { posix } from "node:path";
import { expanded, type Recipe, type TaskCall } from "./recipes.js";

type Fields = Readonly<Record<string, unknown>>;

interface Task {
  readonly fields: Fields;
  /** What the names of its file's tasks begin with, such as `docs:`. */
  readonly prefix: string;
  readonly folder: string;
  readonly variables: Fields;
}

const REFERENCE = /\{\{([^{}]*)\}\}/;
/** Bounds files that include each other. */
const DEEPEST_INCLUDE = 4;

const fieldsOf = (value: unknown): Fields => (typeof value === "object" ? { ...value } : {});
const listOf = (value: unknown): unknown[] => [value ?? []].flat();
const textOf = (value: unknown): string => (typeof value === "string" ? value : "");

/** Adds the tasks of a file and of those that it includes. */
function collect(call: TaskCall, file: string, outer: Omit<Task, "fields">, tasks: Map<string, Task>): void {
  const { vars, includes, tasks: own } = fieldsOf(call.parseYaml?.(call.open(file) ?? ""));
  const here = posix.dirname(file);
  const scope = { ...outer, variables: { ...outer.variables, TASKFILE_DIR: here, ...fieldsOf(vars) } };
  for (const [name, value] of Object.entries(fieldsOf(own))) {
    const fields = typeof value === "string" || Array.isArray(value) ? { cmds: value } : fieldsOf(value);
    for (const each of [name, ...listOf(fields.aliases)]) tasks.set(outer.prefix + each, { ...scope, fields });
  }
  if (outer.prefix.split(":").length > DEEPEST_INCLUDE) return;
  for (const [name, value] of Object.entries(fieldsOf(includes))) {
    const { taskfile = value, dir } = fieldsOf(value);
    const path = posix.resolve(here, textOf(taskfile));
    const included = [path, `${path}/Taskfile.yml`, `${path}/Taskfile.yaml`].find((each) => call.open(each));
    const folder = dir === undefined ? outer.folder : posix.resolve(here, textOf(dir));
    if (included) collect(call, included, { ...scope, folder, prefix: `${outer.prefix}${name}:` }, tasks);
  }
}

export function taskRecipes(call: TaskCall): Recipe[] {
  const tasks = new Map<string, Task>();
  collect(call, call.file, { prefix: "", folder: call.folder, variables: { ROOT_DIR: call.folder } }, tasks);
  const recipes: Recipe[] = [];
  const wanted = new Set(call.targets.length > 0 ? call.targets : ["default"]);
  for (const name of wanted) {
    const task = tasks.get(name) ?? tasks.get(`${name}:default`);
    if (!task) continue;
    const { cmds, cmd, deps, dir, vars } = task.fields;
    const variables = { ...task.variables, ...Object.fromEntries(call.variables), ...fieldsOf(vars) };
    const expand = (value: unknown): string =>
      expanded(textOf(value), REFERENCE, (reference) => textOf(variables[reference.trim().slice(1)]));
    const folder = posix.resolve(task.folder, expand(dir));
    const needs = listOf(deps).map((need) => (typeof need === "string" ? { task: need } : need));
    for (const step of [...needs, ...listOf(cmds ?? cmd)]) {
      const { task: called, cmd: command, defer } = fieldsOf(step);
      const other = expand(called);
      if (other) wanted.add(other.startsWith(":") ? other.slice(1) : task.prefix + other);
      else recipes.push({ text: expand(command ?? defer ?? step), folder });
    }
  }
  return recipes;
}
