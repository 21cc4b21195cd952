import { realpathSync } from "node:fs";
import { resolve } from "node:path";
import { type Host, PROGRAM, parseInput, pathWithin, readFileBytes } from "@dogged/core";
import { DoggedError } from "@dogged/errors";
import { ifPresent } from "@dogged/system";
import type { TaskListFormat, TaskListOptions } from "@dogged/task-lists";
import { MAX_BYTES } from "@dogged/task-lists/schema";
import { z } from "zod";
import { type BacklogRequest, backlogTaskSchema, type Source, type Task } from "../request.js";

/** What a plugin provides under `taskSources`. It is read when a backlog starts, and again at each resume. */
export interface TaskSource {
  readonly name: string;
  /** Of a task, only `id` and `title` must be given. Its `checks` are run as shell commands. */
  read(argument: string, host: Host): Promise<{ title?: string; tasks: readonly z.input<typeof backlogTaskSchema>[] }>;
}

export interface List {
  readonly format: string;
  readonly title?: string | undefined;
  readonly branch?: string | undefined;
  readonly tasks: Task[];
  readonly warnings: readonly string[];
}

const providedSchema = z.object({ title: z.string().optional(), tasks: z.array(backlogTaskSchema) });

/** Throws unless the request names exactly one. A file is found from `cwd`. */
export function sourceOf({ file, tag, issues, plan, source }: BacklogRequest, cwd: string, { project }: Host): Source {
  if ([file, issues, plan, source].filter(Boolean).length !== 1) {
    throw new DoggedError(
      "invalid-input",
      "A backlog takes its tasks from one of a file, --issues, --plan and --source.",
      {
        hint: `${PROGRAM} backlog tasks.md --check "npm test"`,
      },
    );
  }
  if (plan) return { type: "plan", objective: plan };
  if (!file) {
    const [name = "", ...argument] = issues ? ["issues", issues] : (source ?? "").split(":");
    return { type: "provided", name, argument: argument.join(":") };
  }
  const real = ifPresent(() => realpathSync(resolve(cwd, file)), "ENOTDIR", "EACCES", "ELOOP") ?? resolve(cwd, file);
  return { type: "file", file: real, path: pathWithin(project.root, real), tag };
}

/** The name by which people know a list, and by which a later run knows it again. */
export function nameOf(source: Source): string {
  if (source.type === "plan") return source.objective;
  if (source.type === "provided") return [source.name, source.argument].filter(Boolean).join(" ");
  return [source.path ?? source.file, source.tag].filter(Boolean).join(" ");
}

export function listOptions({ registry }: Host, name: string, tag?: string): TaskListOptions {
  return { name, tag, formats: registry.provided("taskListFormats") as TaskListFormat[] };
}

export async function readListFile(host: Host, file: string, name: string, tag?: string): Promise<List> {
  const bytes = await readFileBytes(file, { maxBytes: MAX_BYTES });
  return (await import("@dogged/task-lists")).readTaskList(bytes, listOptions(host, name, tag));
}

/** Throws a coded error for a list that cannot be worked through. */
export async function readList(source: Exclude<Source, { type: "plan" }>, host: Host): Promise<List> {
  if (source.type === "file") return readListFile(host, source.file, source.path ?? source.file, source.tag);
  const all = host.registry.provided("taskSources") as TaskSource[];
  const provider = all.find(({ name }) => name === source.name);
  if (!provider) {
    throw new DoggedError("unknown-source", `No plugin brings the source of tasks ${JSON.stringify(source.name)}.`, {
      hint: `Load the plugin that does. Known: ${all.map(({ name }) => name).join(", ") || "none"}.`,
    });
  }
  const given = await provider.read(source.argument, host);
  const { title, tasks } = parseInput(providedSchema, given, `Mend the plugin that brings "${source.name}".`);
  if (tasks.length === 0)
    throw new DoggedError("no-tasks", `There are no open tasks in "${nameOf(source)}".`, {
      hint: "Check its spelling.",
    });
  (await import("@dogged/task-lists")).checkTasks(tasks, nameOf(source));
  return { format: source.name, title, tasks, warnings: [] };
}
