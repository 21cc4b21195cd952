// This file and its imports load no schema, which is what lets `list` and `status` start quickly.
import { renameSync, rmSync, writeFileSync } from "node:fs";
import { hasCode } from "@dogged/errors";
import { isAtMark, type LogMark } from "@dogged/event-log";
import type { Project } from "../contracts/project.js";
import type { RunKind } from "../contracts/run-kind.js";
import type { RunView } from "../contracts/run-view.js";
import { readJson } from "./project-record.js";

/** Raise it whenever a built-in view changes. There is nothing to migrate: the view is made again. */
export const VIEW_VERSION = 7;

interface Saved {
  readonly version: number;
  /** The `stateVersion` of the run's kind. */
  readonly kindVersion: number;
  /** A view holds absolute paths, so it does not survive a move. */
  readonly root: string;
  readonly directory: string;
  readonly mark: LogMark;
  readonly view: RunView;
}

/** Joined by hand, as `path.join` is a noticeable part of listing a thousand runs. */
const folderOf = (project: Project, id: string): string => `${project.directory}/runs/${id}`;

/** A cache is not synced, and is done without where its folder is gone, read-only or full. */
export function writeCache(file: string, value: unknown): void {
  const staged = `${file}.${process.pid}.tmp`;
  try {
    writeFileSync(staged, JSON.stringify(value), { mode: 0o600 });
    renameSync(staged, file);
  } catch (error) {
    if (hasCode(error, "ENOSPC", "EDQUOT")) rmSync(staged, { force: true });
    else if (!hasCode(error, "ENOENT", "EROFS", "EACCES")) throw error;
  }
}

/** One that cannot be read is done without: the journal is the truth, and reading it reports whatever is really wrong. */
export function readSaved(project: Project, id: string): Saved | undefined {
  const directory = folderOf(project, id);
  // Only this file writes it, and its version says that it has this shape.
  const saved = readJson(`${directory}/view.json`) as Saved | null | undefined;
  const isHere = saved?.root === project.mainRoot && saved.directory === directory;
  const isOurs = isHere && saved.version === VIEW_VERSION && saved.mark;
  return isOurs && isAtMark(`${directory}/journal`, saved.mark) ? saved : undefined;
}

/** Keeps the view of a run that has stopped, as of `mark`, unless time alone will change it. */
export function saveView(project: Project, mark: LogMark, view: RunView, kindVersion: number): void {
  if (view.overview.approvals.some(({ expiresAt }) => expiresAt !== undefined)) return;
  const directory = folderOf(project, view.id);
  const saved: Saved = { version: VIEW_VERSION, kindVersion, root: project.mainRoot, directory, mark, view };
  writeCache(`${directory}/view.json`, saved);
}

/** Adds to the saved view what takes time to work out, if the run has not moved on since `view`. */
export function saveMeasures(project: Project, view: RunView, measures: Pick<RunView, "size" | "evidence">): void {
  const saved = readSaved(project, view.id);
  if (saved?.view.updatedAt === view.updatedAt)
    saveView(project, saved.mark, { ...saved.view, ...measures }, saved.kindVersion);
}

/** The run's saved view, if there is one and the journal has not changed since. */
export function savedView(project: Project, id: string): RunView | undefined {
  return readSaved(project, id)?.view;
}

/** `savedView` for each of `ids`. A view from another version of one of `kinds` is not given. */
export function savedViews(
  project: Project,
  ids: readonly string[],
  kinds: readonly RunKind[] = [],
): (RunView | undefined)[] {
  const isStale = ({ view, kindVersion }: Saved): boolean =>
    kinds.some(({ name, stateVersion }) => name === view.kind && stateVersion !== kindVersion);
  return ids.map((id) => {
    const saved = readSaved(project, id);
    return saved && !isStale(saved) ? saved.view : undefined;
  });
}

export function newestFirst(a: Pick<RunView, "createdAt">, b: Pick<RunView, "createdAt">): number {
  return Number(a.createdAt < b.createdAt) - Number(a.createdAt > b.createdAt);
}
