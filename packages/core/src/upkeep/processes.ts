import { readdirSync } from "node:fs";
import { join } from "node:path";
import { holdersIn } from "@dogged/locks-and-leases";
import { keeperWithoutResult } from "@dogged/supervisor";
import { ifPresent, type ProcessIdentity, sweepPresence } from "@dogged/system";
import type { Host } from "../contracts/host.js";
import type { Project } from "../contracts/project.js";
import { isCallFinished, readStart } from "../executor/call-directory.js";
import { presenceDirectory, processDirectories, projectPaths, runPaths, slotsDirectory } from "../store/paths.js";
import { runIds } from "../store/run-ids.js";
import { savedView } from "../store/saved-view.js";

const foldersIn = (folder: string): string[] =>
  (ifPresent(() => readdirSync(folder, { withFileTypes: true })) ?? []).flatMap((entry) =>
    entry.isDirectory() ? join(folder, entry.name) : [],
  );

/** Found by their folders, since another project's journals may need plugins that are not loaded here. */
async function keepersAndWatchers(project: Project): Promise<ProcessIdentity[]> {
  const open = (await runIds(project)).filter((id) => savedView(project, id)?.openSteps.length !== 0);
  return open
    .flatMap((id) => foldersIn(join(runPaths(project, id).directory, "attempts")).flatMap(foldersIn))
    .filter((call) => !isCallFinished(call))
    .flatMap(processDirectories)
    .flatMap((path) => [keeperWithoutResult(path) ?? [], readStart(path)?.watcher ?? []].flat());
}

/** The processes whose death a lease or an unfinished call, in any project, may yet have to be sure of. */
async function stillNamed({ project: own }: Host): Promise<ProcessIdentity[]> {
  const projects = foldersIn(join(own.home, "projects")).map((directory) => ({ ...own, directory }));
  const named: ProcessIdentity[] = [];
  for (const leases of [slotsDirectory(own.home), ...projects.map((project) => projectPaths(project).leases)])
    named.push(...(await holdersIn(leases)).map(({ owner }) => owner));
  for (const project of projects) named.push(...(await keepersAndWatchers(project)));
  return named;
}

/** Removes the pipes and heartbeats of killed runners and keepers, once nothing needs the proof of their death. */
export function sweepProcesses(host: Host): Promise<void> {
  return sweepPresence(presenceDirectory(host.project.home), () => stillNamed(host));
}
