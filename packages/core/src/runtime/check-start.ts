import type { Host } from "../contracts/host.js";
import { mergeLimits, parseLimits } from "../contracts/limits.js";
import type { Prepared } from "../contracts/run-kind.js";
import { runPaths } from "../store/paths.js";
import { newRunId } from "../store/run-ids.js";
import { hostFor } from "./abilities.js";
import { prepareExtensions } from "./extend.js";
import type { NewRunRequest } from "./owned-run.js";

/** What the run's kind would make of the request. It throws what a start would, and starts and stores nothing. */
export async function checkStart(given: Host, run: Omit<NewRunRequest, "id">): Promise<Prepared<unknown>> {
  const host = hostFor(given, run.executor ?? "local");
  const id = newRunId(run.kind);
  const limits = parseLimits(mergeLimits({}, host.defaults.limits, run.limits));
  const place = { id, root: run.root ?? host.project.root, artifacts: runPaths(host.project, id).artifacts, limits };
  const prepared = await host.registry.runKind(run.kind).prepare(run.request, place, host);
  const { readOnly, branch } = prepared;
  await prepareExtensions(host, { ...place, executor: run.executor ?? "local", readOnly, branch }, run.options);
  return prepared;
}
