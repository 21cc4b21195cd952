// What a project keeps about a run outside the run's own folder.
import { existsSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { type Holder, holdersIn, removeLeases } from "@dogged/locks-and-leases";
import { systemDisk, unlessMissing } from "@dogged/system";
import { z } from "zod";
import type { Host } from "../contracts/host.js";
import { projectPaths, runPaths } from "../store/paths.js";
import { namesIn } from "../store/state-directories.js";

const DAY_MS = 86_400_000;
/** The folders that hold a file for each of some runs, named by its id. */
const MARKS = ["unstopped", "unsettled", "secret-args"];

/** The key of a lease that is about one run is `KIND:ID`, or `KIND:ID@TIME`. */
const runOfKey = (key: string): string | undefined => /^\w+:(\w[\w.+-]*)(@\d+)?$/.exec(key)?.[1];

/** A workspace is held for a run. */
const heldForSchema = z.object({ run: z.string() });
const runOfHolder = (holder: Holder | undefined): string | undefined => heldForSchema.safeParse(holder?.meta).data?.run;

/** Removes the leases that nobody holds, apart from those about a run that is still there. */
export async function sweepLeases({ project, clock }: Host): Promise<void> {
  const { leases } = projectPaths(project);
  // A held workspace notes the epoch of its run's lease, which must not start again for a new run of that name.
  const holding = new Set((await holdersIn(leases)).filter(({ state }) => state !== "dead").map(runOfHolder));
  const isNeeded = (id: string | undefined): boolean =>
    id !== undefined && (holding.has(id) || existsSync(runPaths(project, id).directory));
  await removeLeases(leases, (key, holder) => !isNeeded(runOfKey(key)) && !isNeeded(runOfHolder(holder)), { clock });
}

/** Removes the marks of runs that are gone, and what a crash in the middle of a removal or an import left. */
export async function sweepRunFiles({ project, clock }: Host): Promise<void> {
  for (const folder of MARKS.map((name) => join(project.directory, name))) {
    // A name with a dot in front is that of a mark that is being written.
    for (const id of namesIn(folder).filter((name) => !name.startsWith(".")))
      if (!existsSync(runPaths(project, id).directory)) rmSync(join(folder, id), { force: true });
  }
  const { runs } = projectPaths(project);
  for (const name of ((await unlessMissing(systemDisk.list(runs))) ?? []).filter((entry) => entry.startsWith("."))) {
    // An import may still be under way.
    const isOld = (statSync(join(runs, name), { throwIfNoEntry: false })?.ctimeMs ?? Infinity) < clock.now() - DAY_MS;
    if (isOld || name.startsWith(".removed-")) await systemDisk.remove(join(runs, name));
  }
}
