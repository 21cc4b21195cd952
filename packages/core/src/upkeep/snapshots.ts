import { createReadStream, existsSync } from "node:fs";
import { basename, join } from "node:path";
import { systemDisk, unlessMissing } from "@dogged/system";
import { type Damage, freezeRules, packStore, pruneStore, storeSize } from "@dogged/workspace";
import type { Host } from "../contracts/host.js";
import { isCallAlive } from "../executor/index.js";
import { CLOSING_FILE } from "../guard/closing.js";
import { readRun } from "../run/checkpoint.js";
import { projectPaths, runPaths } from "../store/paths.js";
import { pathWithin } from "../store/project.js";
import { runIds } from "../store/run-ids.js";
import { savedView } from "../store/saved-view.js";
import { openRunSnapshots } from "../store/snapshots.js";
import { duringUpkeep } from "./quiet.js";

/** New runs wait while the store is packed, so it is not done for less beside runs that are at work. */
const WORTH_PACKING_BYTES = 10e6;

/** Anything that looks like a tree's id counts, so that no run kind has to list its trees, nor even be loaded. */
async function addTreesIn(path: string, trees: Set<string>): Promise<void> {
  let rest = "";
  for await (const chunk of createReadStream(path, "latin1")) {
    const text = rest + chunk;
    for (const [, id = ""] of text.matchAll(/"([0-9a-f]{40})\\?"/g)) trees.add(Buffer.from(id).toString());
    rest = text.slice(-43);
  }
}

async function namedTrees(host: Host): Promise<Set<string>> {
  const trees = new Set<string>();
  for (const id of await runIds(host.project)) {
    const { journal, blobs } = runPaths(host.project, id);
    for (const folder of [journal, blobs]) for (const path of await filesBelow(folder)) await addTreesIn(path, trees);
  }
  return trees;
}

/** The folders of the steps that were cut off, and of their calls. A run that cannot be read will not be taken up. */
async function cutOff(host: Host): Promise<Record<"attempts" | "calls", string[]>> {
  const attempts: string[] = [];
  const calls: string[] = [];
  for (const id of await runIds(host.project)) {
    if (savedView(host.project, id)?.openSteps.length === 0) continue;
    const [read] = await Promise.allSettled([readRun(host, id)]);
    const open = read.status === "fulfilled" ? Object.values(read.value.state.open) : [];
    const paths = runPaths(host.project, id);
    attempts.push(...open.map(paths.attempt));
    calls.push(...open.flatMap((step) => step.calls.map(({ call }) => paths.call(step, call))));
  }
  return { attempts, calls };
}

/** Reads every snapshot that a run names, and mends what is damaged from the project's files and its repository. */
export async function examineSnapshots(host: Host): Promise<Damage[]> {
  const { root } = host.project;
  const trees = await namedTrees(host);
  if (trees.size === 0) return [];
  const ownState = pathWithin(root, host.project.home);
  const rules = await freezeRules(root, { version: 2, exclude: ownState ? [ownState] : [] });
  return openRunSnapshots(host.project, root, rules).examine(trees);
}

export const snapshotStoreSize = ({ project }: Host): ReturnType<typeof storeSize> =>
  storeSize(projectPaths(project).snapshots);

/**
 * Deletes the snapshots that no run names, and packs the rest. While any run is at work it deletes none, packs only if
 * much has been added, and gives `false`.
 */
export async function pruneSnapshots(host: Host, overwrittenBefore: number): Promise<boolean> {
  const { activity, snapshots } = projectPaths(host.project);
  const pruned = await duringUpkeep(host, async (isQuiet) => {
    const { attempts, calls } = await cutOff(host);
    // A process that has outlived its runner is yet to have its closing snapshot taken.
    if (!isQuiet || (await Promise.all(calls.map(isCallAlive))).includes(true)) {
      if (storeSize(snapshots).unpackedBytes >= WORTH_PACKING_BYTES) await packStore(snapshots);
      return false;
    }
    const keep = await namedTrees(host);
    // A step that was cut off is yet to be judged, by its closing snapshot and by who else was at work.
    for (const attempt of attempts)
      for (const path of await filesBelow(attempt)) if (basename(path) === CLOSING_FILE) await addTreesIn(path, keep);
    if (attempts.length === 0) await systemDisk.remove(activity);
    else if (existsSync(activity)) await addTreesIn(activity, keep);
    await pruneStore(snapshots, { keep, overwrittenBefore });
    return true;
  });
  return pruned ?? false;
}

async function filesBelow(folder: string): Promise<string[]> {
  const files: string[] = [];
  for (const name of (await unlessMissing(systemDisk.list(folder))) ?? []) {
    const path = join(folder, name);
    files.push(...((await systemDisk.stat(path))?.kind === "directory" ? await filesBelow(path) : [path]));
  }
  return files;
}
