// The way back to runs whose project may have moved here, where that cannot be proved.
import { existsSync } from "node:fs";
import { basename, join } from "node:path";
import { repositoryMarks } from "@dogged/workspace";
import type { Project } from "../contracts/project.js";
import {
  freeDirectoryFor,
  isInPlace,
  isRenamed,
  namesIn,
  type RecordedDirectory,
  recordedDirectories,
} from "./state-directories.js";

const MOST_SHOWN = 3;

const quoted = (path: string): string => (/^[\w./+-]+$/.test(path) ? path : `'${path.replaceAll("'", "'\\''")}'`);

/** Renames a state directory for this project, whose own is first put aside. */
function takeOverCommand({ home, mainRoot, directory }: Project, lost: string): string {
  const isFree = (path: string): boolean => !existsSync(path);
  const command = `mv ${quoted(lost)} ${quoted(freeDirectoryFor(home, mainRoot, isFree))}`;
  if (isFree(directory)) return command;
  let aside = `${directory}.aside`;
  while (!isFree(aside)) aside += ".aside";
  return `mv ${quoted(directory)} ${quoted(aside)} && ${command}`;
}

/** The state directories that no project has, the likeliest to be this one's first. */
function withoutProject({ home, mainRoot, directory }: Project): RecordedDirectory[] {
  const marks = repositoryMarks(mainRoot);
  const likeness = ({ record }: RecordedDirectory): number =>
    2 * Number(record.repository?.some((mark) => marks.includes(mark)) ?? false) +
    Number(basename(record.root) === basename(mainRoot));
  return recordedDirectories(home)
    .filter((state) => state.directory !== directory)
    .filter((state) => isRenamed(state) || state.record.root === mainRoot || !isInPlace(state))
    .sort((a, b) => likeness(b) - likeness(a));
}

/** Says how to get back the runs of projects that are gone, or only the run `id`. `undefined` if there are none. */
export function lostRunsHint(project: Project, id?: string): string | undefined {
  const isWanted = (name: string): boolean => !name.startsWith(".") && (id === undefined || name.startsWith(id));
  const hasRuns = (directory: string): boolean =>
    namesIn(join(directory, "runs")).some((name) => !name.startsWith("."));
  const lost = withoutProject(project).filter(({ directory }) => namesIn(join(directory, "runs")).some(isWanted));
  const cost = hasRuns(project.directory) ? ", which puts this project's present runs aside" : "";
  const lines = lost.slice(0, MOST_SHOWN).map(({ directory, record }) => {
    const fact = `The project that was at ${record.root} has ${id === undefined ? "runs" : "that run"}.`;
    return `${fact} If this is that project, take its runs over${cost}: ${takeOverCommand(project, directory)}`;
  });
  return lines.join("\n") || undefined;
}
