// A mark for each run that a runner has taken and that has not stopped since. It lets a process find the runs that are
// at work or interrupted, in all of the user's projects, without reading a journal or loading a plugin.
import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import type { Lease } from "@dogged/locks-and-leases";
import { makeDirectory } from "@dogged/system";
import { z } from "zod";
import type { Host } from "../contracts/host.js";
import type { Project } from "../contracts/project.js";
import { readJson } from "../store/project-record.js";
import { namesIn } from "../store/state-directories.js";
import { runnerPid } from "./run-lease.js";

const markSchema = z.object({
  /** That of its last runner's lease, so it differs after each resume. */
  epoch: z.number(),
  workspace: z.string(),
  /** The names, and never the values, of the variables that it was last started or resumed with. A revival keeps them. */
  variables: z.array(z.string()),
});

/** A run that has a runner, or had one that died or got SIGTERM. A crash as it began or stopped leaves it listed too. */
export interface UnstoppedRun extends z.infer<typeof markSchema> {
  readonly id: string;
  readonly hasRunner: boolean;
}

const folderOf = (project: Project): string => join(project.directory, "unstopped");
const fileOf = (project: Project, id: string): string => join(folderOf(project), id);
const readMark = (project: Project, id: string): z.infer<typeof markSchema> | undefined =>
  markSchema.safeParse(readJson(fileOf(project, id))).data;

/** For the holder of the run's lease, before the journal says that it drives the run. */
export async function markUnstopped(
  { project, env }: Host,
  { id, workspace }: { id: string; workspace: string },
  lease: Lease,
  isRevival: boolean = false,
): Promise<void> {
  const variables = (isRevival && readMark(project, id)?.variables) || Object.keys(env).filter((name) => env[name]);
  await makeDirectory(folderOf(project));
  await lease.commit(fileOf(project, id), JSON.stringify({ epoch: lease.epoch, workspace, variables }));
}

/** For the holder of the run's lease, once the run has stopped or is gone. */
export function unmarkUnstopped(project: Project, id: string): void {
  rmSync(fileOf(project, id), { force: true });
}

/** Its cost does not grow with the number of runs that have stopped. */
export async function unstoppedRuns(host: Pick<Host, "project" | "clock">): Promise<UnstoppedRun[]> {
  const runs: UnstoppedRun[] = [];
  for (const id of namesIn(folderOf(host.project))) {
    const mark = readMark(host.project, id);
    // A lease that is damaged has no runner that could be found, and whoever takes up the run is told why.
    const [pid] = await Promise.allSettled([runnerPid(host, id)]);
    const hasRunner = pid.status === "fulfilled" && pid.value !== undefined;
    if (mark && existsSync(fileOf(host.project, id))) runs.push({ id, ...mark, hasRunner });
  }
  return runs;
}
