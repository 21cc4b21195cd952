// `list`, `status` and `digest` from saved views alone. No plugin, config or schema is loaded, which takes most of their time.
import { existsSync } from "node:fs";
import {
  allSecretArgs,
  findProject,
  lostRunsHint,
  matchRunId,
  newestFirst,
  type Project,
  parseDuration,
  type RunHeadline,
  type RunView,
  runIds,
  runPaths,
  savedHeadlines,
  savedView,
  savedViews,
} from "@dogged/core";
import { recoveryFile } from "@dogged/dag";
import { namesPlugins } from "./config/files.js";
import { DEFAULT_PERIOD, type DigestRequest, gatherDigest } from "./digest/gather.js";
import type { Digest } from "./digest/types.js";
import type { DoggedOptions } from "./session.js";
import { withNextSteps } from "./views/outstanding.js";
import { topRunIds } from "./views/projects.js";

type Place = Pick<DoggedOptions, "cwd" | "env" | "onWarning">;

/** A plugin may have changed what its runs' views hold, and only loading it would tell. Secret arguments need the project's masking. */
async function plainProject({ cwd = ".", env = process.env }: Place): Promise<Project | undefined> {
  const project = await findProject(cwd, env);
  return (await namesPlugins(project, env)) || allSecretArgs(project).length > 0 ? undefined : project;
}

async function savedList<Part extends RunHeadline>(
  project: Project | undefined,
  read: (project: Project, ids: readonly string[]) => (Part | undefined)[],
): Promise<Part[] | undefined> {
  if (!project) return undefined;
  const ids = await topRunIds(project);
  // The full command says where the runs may be.
  if (ids.length === 0 && lostRunsHint(project)) return undefined;
  const parts = read(project, ids).filter((part): part is Part => part?.size !== undefined);
  return parts.length === ids.length ? parts.sort(newestFirst) : undefined;
}

/** What `list` gives, but not masked; `undefined` if a journal must be read for it, as that of a run at work. */
export async function glanceAtRuns(place: Place = {}): Promise<RunView[] | undefined> {
  return savedList(await plainProject(place), savedViews);
}

/** The same, with only what a table needs. */
export async function glanceAtHeadlines(place: Place = {}): Promise<RunHeadline[] | undefined> {
  return savedList(await plainProject(place), savedHeadlines);
}

/** What `status` gives, but not masked; `undefined` if a journal must be read for it. */
export async function glanceAtRun(text: string, place: Place = {}): Promise<RunView | undefined> {
  const project = await plainProject(place);
  if (!project) return undefined;
  const id =
    text === "last"
      ? (await savedList(project, savedHeadlines))?.[0]?.id
      : matchRunId(text, await runIds(project), project);
  // A later run that has taken its place leaves no trace in its view.
  if (id === undefined || [recoveryFile(project, id), runPaths(project, id).followUp].some(existsSync))
    return undefined;
  const view = savedView(project, id);
  return view?.size === undefined ? undefined : withNextSteps(view, place.onWarning ?? process.emitWarning);
}

/** What `digest` gives. The rest of the sdk is loaded only if a journal must be read. `undefined` if `since` is no period. */
export async function glanceAtDigest(since: string = DEFAULT_PERIOD, place: Place = {}): Promise<Digest | undefined> {
  const { cwd = ".", env = process.env } = place;
  const periodMs = parseDuration(since);
  if (!periodMs) return undefined;
  const readRuns: DigestRequest["readRuns"] = async (project, ids) => {
    const [{ openDogged }, { runsOfProject }] = [await import("./dogged.js"), await import("./views/runs.js")];
    return runsOfProject(await openDogged({ ...place, cwd: project.root }), project, ids);
  };
  return gatherDigest({ home: (await findProject(cwd, env)).home, env, now: Date.now(), periodMs, readRuns });
}
