import { isDoggedError } from "@dogged/errors";
import {
  createRedactor,
  glanceAtDigest,
  glanceAtHeadlines,
  glanceAtRun,
  glanceAtRuns,
  redactJson,
  renderDigest,
} from "@dogged/sdk";
import type { Globals } from "./invocation.js";
import { painted, write, writeJson, writeWarning } from "./output.js";
import { renderList, renderRun } from "./render/run.js";

/** The full command meets the same error, and reports it. */
function leaveToFullCommand(error: unknown): undefined {
  if (isDoggedError(error)) return undefined;
  throw error;
}

/** Shows `list` and gives its exit code, if saved views suffice. */
export async function showSavedList({ cwd, json }: Globals): Promise<0 | undefined> {
  const saved = await (json ? glanceAtRuns : glanceAtHeadlines)({ cwd }).catch(leaveToFullCommand);
  if (!saved) return undefined;
  const redact = createRedactor(process.env);
  if (json) await writeJson(redactJson(saved, redact));
  else await write(`${renderList(saved.map((run) => ({ ...run, id: redact(run.id), title: redact(run.title) })))}\n`);
  return 0;
}

/** Shows `status` and gives its exit code, if a saved view suffices. */
export async function showSavedStatus(id: string, { cwd, json }: Globals): Promise<0 | undefined> {
  const saved = await glanceAtRun(id, { cwd, onWarning: writeWarning }).catch(leaveToFullCommand);
  if (!saved) return undefined;
  const view = redactJson(saved, createRedactor(process.env));
  await (json ? writeJson(view) : write(`${renderRun(view)}\n`));
  return 0;
}

/** Shows `digest` and gives its exit code, unless the input is wrong. */
export async function showDigest(
  options: { since?: string; full?: boolean; markdown?: boolean },
  { cwd, json }: Globals,
): Promise<0 | undefined> {
  const digest = await glanceAtDigest(options.since, { cwd, onWarning: writeWarning }).catch(leaveToFullCommand);
  if (!digest) return undefined;
  await (json ? writeJson(digest) : write(`${painted(renderDigest(digest, options))}\n`));
  return 0;
}
