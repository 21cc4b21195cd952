import { newestFirst, type Project, type RunList, type RunView, redactJson } from "@dogged/core";
import { DoggedError, PROGRAM } from "@dogged/errors";
import type { Session } from "../session.js";
import { measured } from "./measure.js";
import { readProjects, runProblem } from "./projects.js";

/** The project's runs with their sizes, or only those of `ids`. */
export async function measuredRuns(session: Session, ids?: readonly string[]): Promise<RunList> {
  const { runs: views, unreadable } = await session.runtime.list(ids);
  const runs: RunView[] = [];
  for (const view of views) runs.push(await measured(session, view));
  return { runs, unreadable };
}

/** The same for any of the user's projects. Their secrets are masked, as only that project knows them. */
export async function runsOfProject(session: Session, project: Project, ids: readonly string[]): Promise<RunList> {
  const isOwn = project.directory === session.runtime.host.project.directory;
  const opened = isOwn ? session : await session.openAnother(project.root);
  const { host } = opened.runtime;
  if (host.project.directory === project.directory) return redactJson(await measuredRuns(opened, ids), host.redact);
  throw new DoggedError("project-moved", `Its runs are in ${project.directory}, and it now has another state folder.`, {
    hint: `${PROGRAM} doctor`,
  });
}

/** The runs of all the user's projects, newest first. Each has its `project`. */
export async function runsOfAllProjects(session: Session): Promise<RunView[]> {
  const { host } = session.runtime;
  const all: RunView[][] = [];
  const problems = await readProjects(host.project.home, async (project, ids) => {
    const { runs, unreadable } = await runsOfProject(session, project, ids);
    all.push(runs.map((run) => ({ project: project.root, ...run })));
    return unreadable.map(({ id, error }) => runProblem(project, id, error));
  });
  for (const { message, hint } of problems) host.warn(`${message} ${hint}`);
  return all.flat().sort(newestFirst);
}
