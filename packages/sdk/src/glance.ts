// `list` and `status` from saved views alone. No plugin, config or schema is loaded, which takes most of their time.
import { existsSync } from "node:fs";
import {
  findProject,
  matchRunId,
  newestFirst,
  type Project,
  type RunView,
  runIds,
  savedViews,
  topRunId,
} from "@dogged/core";
import { recoveryFile } from "@dogged/dag";
import type { DoggedOptions } from "./session.js";

type Place = Pick<DoggedOptions, "cwd" | "env">;

async function savedList(project: Project): Promise<RunView[] | undefined> {
  const read = savedViews(project);
  const views: RunView[] = [];
  for (const id of await runIds(project)) {
    if (topRunId(id) !== id) continue;
    const view = read(id);
    if (!view) return undefined;
    views.push(view);
  }
  return views.sort(newestFirst);
}

/** What `list` gives, but not masked; `undefined` if a journal must be read for it, as that of a run at work. */
export async function glanceAtRuns({ cwd = ".", env = process.env }: Place = {}): Promise<RunView[] | undefined> {
  return savedList(await findProject(cwd, env));
}

/** What `status` gives, but not masked; `undefined` if a journal must be read for it. */
export async function glanceAtRun(
  id: string,
  { cwd = ".", env = process.env }: Place = {},
): Promise<RunView | undefined> {
  const project = await findProject(cwd, env);
  const view =
    id === "last"
      ? (await savedList(project))?.[0]
      : savedViews(project)(matchRunId(id, await runIds(project), project));
  return view && !existsSync(recoveryFile(project, view.id)) ? view : undefined;
}
