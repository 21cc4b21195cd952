import { randomBytes } from "node:crypto";
import { existsSync } from "node:fs";
import { DoggedError, PROGRAM } from "@dogged/errors";
import { systemDisk, unlessMissing } from "@dogged/system";
import type { Project } from "../contracts/project.js";
import { CHILD_MARK, topRunId } from "../contracts/run-id.js";
import { lostRunsHint } from "./lost-runs.js";
import { fileNameFor, projectPaths, runPaths } from "./paths.js";

export { topRunId };

export function assertPlainId(id: string): void {
  if (/^[A-Za-z0-9][\w.-]{0,63}$/.test(id) && id !== "last") return;
  throw new DoggedError("invalid-id", `${JSON.stringify(id.slice(0, 80))} cannot be a run's id.`, {
    hint: 'Use up to 64 letters, digits, ".", "_" and "-", starting with a letter or digit, and not "last".',
  });
}

/** With `project`, it is none that a run there has. Among thousands of runs of one name, two would draw the same. */
export function newRunId(name: string, project?: Project): string {
  const stem = name
    .toLowerCase()
    .replace(/[^a-z0-9]+/g, "-")
    .slice(0, 32)
    .replace(/^-|-$/g, "");
  const id = `${stem || "run"}-${randomBytes(3).toString("hex")}`;
  return project && existsSync(runPaths(project, id).directory) ? newRunId(name, project) : id;
}

export function childRunId(parent: string, name: string): string {
  const id = `${parent}${CHILD_MARK}${fileNameFor(name)}`;
  return id.length <= 200 ? id : `${topRunId(parent)}${CHILD_MARK}${fileNameFor(id)}`;
}

/** A step that drives a run inside its own leaves a note, whose key is this and that run's id. */
export const CHILD_NOTE = "child:";

/** Every run folder of the project, including any whose creation was cut off. */
export async function runIds(project: Project): Promise<string[]> {
  const names = (await unlessMissing(systemDisk.list(projectPaths(project).runs))) ?? [];
  return names.filter((name) => !name.startsWith("."));
}

export function unknownRun(id: string, project: Project, cause?: unknown, hint = `${PROGRAM} list`): DoggedError {
  return new DoggedError("unknown-run", `There is no run ${JSON.stringify(id.slice(0, 80))} in ${project.root}.`, {
    hint,
    cause,
  });
}

/** For an id that a person gave. It looks through the state of other projects, which is too slow for every miss. */
export function unmatchedRun(text: string, project: Project): DoggedError {
  return unknownRun(text, project, undefined, lostRunsHint(project, text === "last" ? undefined : text));
}

/** The one id that is `text` or begins with it. */
export function matchRunId(text: string, ids: readonly string[], project: Project): string {
  if (ids.includes(text)) return text;
  const wanted = (id: string): boolean => id.startsWith(text) && (text.includes(CHILD_MARK) || topRunId(id) === id);
  const [first, ...others] = text === "" ? [] : ids.filter(wanted).sort();
  if (first === undefined) throw unmatchedRun(text, project);
  if (others.length === 0) return first;
  const some = [first, ...others].slice(0, 5).join(", ");
  throw new DoggedError("ambiguous-run", `"${text}" begins ${others.length + 1} run ids, such as ${some}.`, {
    hint: "Give more of the id.",
  });
}
