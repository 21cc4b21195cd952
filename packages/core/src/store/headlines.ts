// What lists of runs need of the saved views, kept in one file for each project. Reading thousands of views one by one
// would take most of the time of a digest. Like `saved-view.ts`, this loads no schema.
import { rmSync } from "node:fs";
import { isAtMark, type LogMark } from "@dogged/event-log";
import type { Project } from "../contracts/project.js";
import type { RunOverview, RunView } from "../contracts/run-view.js";
import { projectPaths } from "./paths.js";
import { readJson } from "./project-record.js";
import { readSaved, VIEW_VERSION, writeCache } from "./saved-view.js";

/** The file is written when so many views had to be read one by one. */
const FEWEST_TO_GATHER = 50;

const FIELDS = [
  ...["id", "kind", "title", "status", "reason", "message", "hint", "concerns", "createdAt", "updatedAt", "wakeAt"],
  ...["workspace", "worktree", "applied", "size", "evidence", "parent", "imported", "usage", "tokens", "timeMs"],
  ...["readOnly", "forced", "unreadMessages", "delivery", "deliveries", "shipped", "follows"],
] as const;

/** What a list of runs or a digest needs of a view. Of its parts, it has only those that are blocked. */
export interface RunHeadline
  extends Pick<RunView, Exclude<(typeof FIELDS)[number], OfKinds>>,
    Partial<Record<OfKinds, unknown>> {
  readonly overview: Pick<RunOverview, "progress" | "approvals" | "questions" | "parts" | "lineage">;
}
type OfKinds = "readOnly" | "forced" | "unreadMessages" | "delivery" | "deliveries" | "shipped" | "follows";

interface Gathered {
  readonly version: number;
  readonly root: string;
  readonly directory: string;
  readonly runs: readonly (readonly [LogMark, RunHeadline])[];
}

const fileOf = (project: Project): string => `${project.directory}/headlines.json`;

export function headlineOf(view: RunView): RunHeadline {
  const { progress, approvals, questions, parts, lineage } = view.overview;
  const blocked = parts && { parts: parts.filter(({ status }) => status === "blocked") };
  const overview = { approvals, questions, ...(progress && { progress }), ...blocked, ...(lineage && { lineage }) };
  const fields = FIELDS.filter((field) => view[field] !== undefined).map((field) => [field, view[field]]);
  return { ...Object.fromEntries(fields), overview };
}

function readGathered(project: Project): Gathered["runs"] {
  // Only this file writes it, and its version says that it has this shape.
  const gathered = readJson(fileOf(project)) as Gathered | null | undefined;
  const isHere = gathered?.root === project.mainRoot && gathered.directory === project.directory;
  return isHere && gathered.version === VIEW_VERSION ? gathered.runs : [];
}

/** For each of the project's `ids`: its headline, if its saved view is current and has been given its size. */
export function savedHeadlines(project: Project, ids: readonly string[]): (RunHeadline | undefined)[] {
  const { runs: folder } = projectPaths(project);
  const copies = new Map(readGathered(project).map((copy) => [copy[1].id, copy]));
  let readAlone = 0;
  const found = ids.map((id): Gathered["runs"][number] | undefined => {
    const copy = copies.get(id);
    if (copy && isAtMark(`${folder}/${id}/journal`, copy[0])) return copy;
    const saved = readSaved(project, id);
    if (saved?.view.size === undefined) return undefined;
    readAlone++;
    return [saved.mark, headlineOf(saved.view)];
  });
  if (readAlone >= FEWEST_TO_GATHER) {
    const runs = found.filter((copy) => copy !== undefined);
    const gathered: Gathered = { version: VIEW_VERSION, root: project.mainRoot, directory: project.directory, runs };
    writeCache(fileOf(project), gathered);
  }
  return found.map((copy) => copy?.[1]);
}

/** Call it when a run is removed, so that no copy of its view stays. An earlier Dogged kept `views.json` too. */
export function forgetHeadlines(project: Project): void {
  for (const file of [fileOf(project), `${project.directory}/views.json`]) rmSync(file, { force: true });
}
