import { isDoggedError } from "@dogged/errors";
import { createRedactor, glanceAtRun, glanceAtRuns, type RunView, redactJson } from "@dogged/sdk";
import type { Globals } from "./action.js";
import { write, writeJson } from "./output.js";
import { type ListedRun, renderList, renderRun } from "./render/run.js";

/** The full command meets the same error, and reports it. */
function leaveToFullCommand(error: unknown): undefined {
  if (isDoggedError(error)) return undefined;
  throw error;
}

/** Shows `list` if saved views suffice, and says whether it did. */
export async function showSavedList({ cwd, json }: Globals): Promise<boolean> {
  const views = await glanceAtRuns({ cwd }).catch(leaveToFullCommand);
  if (!views) return false;
  const redact = createRedactor(process.env);
  const row = ({ id, kind, status, updatedAt, title }: RunView): ListedRun => ({
    id: redact(id),
    kind,
    status,
    updatedAt,
    title: redact(title),
  });
  await (json ? writeJson(redactJson(views, redact)) : write(`${renderList(views.map(row))}\n`));
  return true;
}

/** Shows `status` if a saved view suffices, and says whether it did. */
export async function showSavedStatus(id: string, { cwd, json }: Globals): Promise<boolean> {
  const saved = await glanceAtRun(id, { cwd }).catch(leaveToFullCommand);
  if (!saved) return false;
  const view = redactJson(saved, createRedactor(process.env));
  await (json ? writeJson(view) : write(`${renderRun(view)}\n`));
  return true;
}
