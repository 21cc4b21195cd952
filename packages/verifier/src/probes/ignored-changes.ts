import { listed } from "@dogged/text";
import type { Probe } from "../run/evidence.js";

/** Whether the result rests on ignored files that were written during the work, and that no commit would hold. */
export const ignoredChanges: Probe = async (evidence) => {
  const { ignoredChanges: paths, request, checks } = evidence;
  const last = checks.length - 1;
  if (paths.length === 0 || last < 0 || !evidence.canCopy) return undefined;
  const runs = await evidence.runOn("without-ignored", request.tree, last, paths);
  if (runs.every((run, index) => evidence.passes(run, index))) return {};
  const verb = (await evidence.worksInCopy(last)) ? "fail without" : "may rest on";
  const message = `The checks ${verb} ignored files that changed during the work, which no commit will hold: ${listed(paths)}.`;
  return { concerns: [{ code: "ignored-files", path: paths[0], message }] };
};
