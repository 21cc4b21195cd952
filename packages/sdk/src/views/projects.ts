// This file loads no schema: see `glance.ts`.
import {
  allProjects,
  counted,
  isProjectInPlace,
  type Project,
  runIds,
  shellWord,
  topRunId,
  unrecordedProjects,
} from "@dogged/core";
import { isDoggedError, messageOf, PROGRAM } from "@dogged/errors";

/** A project or a run that had to be left out. */
export interface Problem {
  /** The project's folder, or its state folder if the other is not known. */
  readonly project: string;
  readonly id?: string | undefined;
  readonly message: string;
  readonly hint: string;
}

export async function topRunIds(project: Project): Promise<string[]> {
  return (await runIds(project)).filter((id) => topRunId(id) === id);
}

const COMMANDS = new RegExp(`(?<=^|[\\s\`])(?:${PROGRAM}(?= [a-z])|git(?= merge ))`, "g");

/** A command or a hint that holds some, made to work from any folder. */
export function fromAnywhere(text: string, folder: string): string {
  return text.replace(COMMANDS, (program) => `${program} -C ${shellWord(folder)}`);
}

function goneProblem({ root, directory }: Project, runs: number): Problem {
  return {
    project: root,
    message: `${root} has moved or was deleted, so ${counted(runs, "run")} of it ${runs === 1 ? "is" : "are"} left out.`,
    hint: `Run \`${PROGRAM} list\` in its new place, or forget its runs with: rm -r ${shellWord(directory)}`,
  };
}

/** Calls `read` for each of the user's projects that has runs. One that is gone or fails is a problem, and stops no other. */
export async function readProjects(
  home: string,
  read: (project: Project, ids: readonly string[]) => Promise<readonly Problem[]>,
): Promise<Problem[]> {
  const readOne = async (project: Project): Promise<readonly Problem[]> => {
    const { root } = project;
    try {
      const ids = await topRunIds(project);
      if (ids.length === 0) return [];
      return isProjectInPlace(project) ? await read(project, ids) : [goneProblem(project, ids.length)];
    } catch (error) {
      const hint = isDoggedError(error) ? error.hint : `${PROGRAM} doctor`;
      return [{ project: root, message: `${root} is left out. ${messageOf(error)}`, hint: fromAnywhere(hint, root) }];
    }
  };
  const nameless = unrecordedProjects(home).map((directory) => ({
    project: directory,
    message: `The runs in ${directory} are left out, as its project.json names no project.`,
    hint: "Restore that file from a backup, or remove the folder.",
  }));
  return [...(await Promise.all(allProjects(home).map(readOne))).flat(), ...nameless];
}

export function runProblem(
  { root }: Project,
  id: string,
  { message, hint }: Pick<Problem, "message" | "hint">,
): Problem {
  return { project: root, id, message: `Run ${id} of ${root} is left out. ${message}`, hint: fromAnywhere(hint, root) };
}
