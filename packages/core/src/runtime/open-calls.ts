import { keeperOutOfSight } from "@dogged/supervisor";
import type { ProcessIdentity } from "@dogged/system";
import type { Host } from "../contracts/host.js";
import { readStart } from "../executor/call-directory.js";
import { isOutOfSight } from "../run/out-of-sight.js";
import { findRun } from "../run/read.js";
import { runFamily } from "../run/run-lease.js";
import { processDirectories, runPaths } from "../store/paths.js";

/** The directories of the calls that have no result on record, in the run and the runs inside it. */
export async function openCalls(host: Host, id: string): Promise<string[]> {
  const calls: string[] = [];
  for (const member of await runFamily(host, id)) {
    for (const step of Object.values((await findRun(host, member))?.open ?? {}))
      calls.push(...step.calls.map(({ call }) => runPaths(host.project, member).call(step, call)));
  }
  return calls;
}

/** Who kept and who watched those calls, where that was out of sight and death cannot be proven. */
export async function callsOutOfSight(
  host: Host,
  id: string,
): Promise<Record<"keepers" | "watchers", ProcessIdentity[]>> {
  const directories = (await openCalls(host, id)).flatMap(processDirectories);
  return {
    keepers: directories.flatMap((path) => keeperOutOfSight(path) ?? []),
    watchers: directories.flatMap((path) => readStart(path)?.watcher ?? []).filter(isOutOfSight),
  };
}
