// This file and its imports load no schema, which is what lets `list` and `status` start quickly.
import { renameSync, rmSync, writeFileSync } from "node:fs";
import { hasCode } from "@dogged/errors";
import { isAtMark, type LogMark } from "@dogged/event-log";
import type { Project } from "../contracts/project.js";
import type { RunKind } from "../contracts/run-kind.js";
import type { RunView } from "../contracts/run-view.js";
import { projectPaths } from "./paths.js";
import { readJson } from "./project-record.js";

/** Raise it whenever a built-in view changes. There is nothing to migrate: the view is made again. */
const VIEW_VERSION = 5;
/** When so many views had to be read one by one, a copy of them all is kept in one file. */
const FEWEST_TO_GATHER = 50;

interface Saved<Part = RunView> {
  readonly version: number;
  /** The `stateVersion` of the run's kind. */
  readonly kindVersion: number;
  /** A view holds absolute paths, so it does not survive a move. */
  readonly root: string;
  readonly directory: string;
  readonly mark: LogMark;
  readonly view: Part;
}

/** What a table of runs needs of a view. */
export type RunHeadline = Pick<RunView, "id" | "kind" | "status" | "title" | "createdAt" | "updatedAt" | "concerns">;

/** The files that each hold a part of many runs' views. */
const VIEWS = "views.json";
const HEADLINES = "headlines.json";

function headlineOf({ id, kind, status, title, createdAt, updatedAt, concerns }: RunView): RunHeadline {
  return { id, kind, status, title, createdAt, updatedAt, concerns };
}

/** A cache is not synced, and is done without where its folder is gone, read-only or full. */
function writeCache(file: string, value: unknown): void {
  const staged = `${file}.${process.pid}.tmp`;
  try {
    writeFileSync(staged, JSON.stringify(value), { mode: 0o600 });
    renameSync(staged, file);
  } catch (error) {
    if (hasCode(error, "ENOSPC", "EDQUOT")) rmSync(staged, { force: true });
    else if (!hasCode(error, "ENOENT", "EROFS", "EACCES")) throw error;
  }
}

function ifCurrent<Part = RunView>(cached: unknown, project: Project, directory: string): Saved<Part> | undefined {
  // Only this file writes it, and its version says that it has this shape.
  const saved = cached as Saved<Part> | null | undefined;
  if (!saved) return undefined;
  const isHere = saved.root === project.mainRoot && saved.directory === directory;
  const isOurs = saved.version === VIEW_VERSION && isHere && saved.mark;
  return isOurs && isAtMark(`${directory}/journal`, saved.mark) ? saved : undefined;
}

/** One that cannot be read is done without: the journal is the truth, and reading it reports whatever is really wrong. */
const readOwn = (project: Project, directory: string): Saved | undefined =>
  ifCurrent(readJson(`${directory}/view.json`), project, directory);

/** Keeps the view of a run that has stopped, as of `mark`, unless time alone will change it. */
export function saveView(project: Project, mark: LogMark, view: RunView, kindVersion: number): void {
  if (view.overview.approvals.some(({ expiresAt }) => expiresAt !== undefined)) return;
  const directory = `${projectPaths(project).runs}/${view.id}`;
  const saved: Saved = { version: VIEW_VERSION, kindVersion, root: project.mainRoot, directory, mark, view };
  writeCache(`${directory}/view.json`, saved);
}

/** Adds to the saved view what takes time to work out, if the run has not moved on since `view`. */
export function saveMeasures(project: Project, view: RunView, measures: Pick<RunView, "size" | "evidence">): void {
  const saved = readOwn(project, `${projectPaths(project).runs}/${view.id}`);
  if (saved?.view.updatedAt === view.updatedAt)
    saveView(project, saved.mark, { ...saved.view, ...measures }, saved.kindVersion);
}

/** The run's saved view, if there is one and the journal has not changed since. */
export function savedView(project: Project, id: string): RunView | undefined {
  return readOwn(project, `${projectPaths(project).runs}/${id}`)?.view;
}

function gather<Part>(
  project: Project,
  ids: readonly string[],
  file: string,
  part: (view: RunView) => Part,
): (Saved<Part> | undefined)[] {
  const { runs } = projectPaths(project);
  const path = `${project.directory}/${file}`;
  const cached = readJson(path);
  const copies = new Map((Array.isArray(cached) ? cached : []).map((copy) => [copy?.view?.id, copy]));
  let readAlone = 0;
  const found = ids.map((id) => {
    const directory = `${runs}/${id}`;
    const copy = ifCurrent<Part>(copies.get(id), project, directory);
    const own = copy ? undefined : readOwn(project, directory);
    if (own) readAlone++;
    return own ? { ...own, view: part(own.view) } : copy;
  });
  if (readAlone >= FEWEST_TO_GATHER) writeCache(path, found.filter(Boolean));
  return found;
}

/** `savedView` for each of all the project's `ids`, and quicker. A view from another version of one of `kinds` is not given. */
export function savedViews(
  project: Project,
  ids: readonly string[],
  kinds: readonly RunKind[] = [],
): (RunView | undefined)[] {
  const isStale = ({ view, kindVersion }: Saved): boolean =>
    kinds.some(({ name, stateVersion }) => name === view.kind && stateVersion !== kindVersion);
  const found = gather(project, ids, VIEWS, (view) => view);
  return found.map((saved) => (saved && !isStale(saved) ? saved.view : undefined));
}

export function savedHeadlines(project: Project, ids: readonly string[]): (RunHeadline | undefined)[] {
  return gather(project, ids, HEADLINES, headlineOf).map((saved) => saved?.view);
}

/** Call it when a run is removed, so that no copy of its view stays. */
export function forgetGatheredViews(project: Project): void {
  for (const file of [VIEWS, HEADLINES]) rmSync(`${project.directory}/${file}`, { force: true });
}

export function newestFirst(a: RunHeadline, b: RunHeadline): number {
  return Number(a.createdAt < b.createdAt) - Number(a.createdAt > b.createdAt);
}
