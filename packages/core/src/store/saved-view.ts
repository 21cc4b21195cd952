// This file and its imports load no schema, which is what lets `list` and `status` start quickly.
import { readFileSync, renameSync, writeFileSync } from "node:fs";
import { hasCode } from "@dogged/errors";
import { isAtMark, type LogMark } from "@dogged/event-log";
import type { RunView } from "../run/view.js";
import { projectPaths } from "./paths.js";
import type { Project } from "./project.js";

/** Raise it whenever a built-in view changes. There is nothing to migrate: the view is made again. */
const VIEW_VERSION = 1;

interface SavedView {
  readonly version: number;
  /** A view holds absolute paths, so it does not survive a move. */
  readonly directory: string;
  readonly mark: LogMark;
  readonly view: RunView;
}

/** Keeps the view of a run that has stopped, as of `mark`. It is a cache, so it is not synced. */
export function saveView(project: Project, mark: LogMark, view: RunView): void {
  const directory = `${projectPaths(project).runs}/${view.id}`;
  const saved: SavedView = { version: VIEW_VERSION, directory, mark, view };
  const staged = `${directory}/view.${process.pid}.tmp`;
  writeFileSync(staged, JSON.stringify(saved), { mode: 0o600 });
  renameSync(staged, `${directory}/view.json`);
}

/** Gives a function from a run's id to its saved view, if there is one and the journal has not changed since. */
export function savedViews(project: Project): (id: string) => RunView | undefined {
  const { runs } = projectPaths(project);
  return (id) => {
    const directory = `${runs}/${id}`;
    try {
      const saved: Partial<SavedView> | null = JSON.parse(readFileSync(`${directory}/view.json`, "utf8"));
      if (saved?.version !== VIEW_VERSION || saved.directory !== directory || !saved.mark) return undefined;
      return isAtMark(`${directory}/journal`, saved.mark) ? saved.view : undefined;
    } catch (error) {
      // The journal is the truth, and reading it reports whatever is really wrong.
      if (error instanceof SyntaxError || hasCode(error, "ENOENT", "ENOTDIR", "EACCES", "EISDIR")) return undefined;
      throw error;
    }
  };
}

export function newestFirst(a: RunView, b: RunView): number {
  return Number(a.createdAt < b.createdAt) - Number(a.createdAt > b.createdAt);
}
