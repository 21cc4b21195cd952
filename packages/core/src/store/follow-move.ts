import { readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { withLock } from "@dogged/locks-and-leases";
import { repairWorktree } from "@dogged/workspace";
import type { Project } from "../contracts/project.js";
import { addPlaces } from "./former-places.js";
import { projectPaths, runPaths } from "./paths.js";
import { type Place, type ProjectRecord, readRecord, recordOf, writeRecord } from "./project-record.js";
import { runIds } from "./run-ids.js";
import { namesIn, recordedName } from "./state-directories.js";

const LONGEST_WAIT_MS = 120_000;

/** The state directories of this name that the journals hold paths in, for a record that does not say where it was. */
async function directoriesInJournals(project: Project, name: string): Promise<string[]> {
  const pattern = new RegExp(`"(/(?:[^"\\\\\\n]|\\\\["\\\\])*?projects/${name.replaceAll(".", "\\.")})/`, "g");
  const found = new Set<string>();
  for (const id of await runIds(project)) {
    const { journal } = runPaths(project, id);
    for (const segment of namesIn(journal).filter((file) => file.endsWith(".jsonl"))) {
      for (const [, path] of readFileSync(join(journal, segment), "utf8").matchAll(pattern)) {
        found.add(JSON.parse(`"${path}"`));
      }
    }
  }
  // Not a command line that begins with one path and goes on to another.
  return [...found].filter((path) => !/[\s='"]\//.test(path));
}

async function placesBefore(project: Project, record: ProjectRecord): Promise<Place[]> {
  const { root, directory, movingFrom = [] } = record;
  const name = recordedName(record);
  const directories = directory
    ? [directory]
    : [join(project.home, "projects", name), ...(await directoriesInJournals(project, name))];
  const places = [...movingFrom, ...directories.map((directory) => ({ root, directory }))];
  const isPresent = (place: Place): boolean => place.root === project.mainRoot && place.directory === project.directory;
  return places.filter((place) => !isPresent(place));
}

async function bringOver(project: Project, former: readonly Place[]): Promise<void> {
  const { mainRoot, directory } = project;
  for (const id of await runIds(project)) {
    const paths = runPaths(project, id);
    if (namesIn(paths.directory).length > 0) await addPlaces(paths, former, { root: mainRoot, directory });
  }
  const { worktrees, snapshots: store } = projectPaths(project);
  for (const name of namesIn(worktrees)) {
    const formerDirectories = former.map((place) => join(place.directory, basename(worktrees), name));
    await repairWorktree({ mainRoot, store, directory: join(worktrees, name), formerDirectories });
  }
}

/**
 * Brings the project's record, runs and worktrees up to date with where it is now. What a crash cuts short, the next
 * call finishes. `judged` is the record by which the state directory was found; if it has changed since, nothing is
 * done, and the answer is `false`.
 */
export function followMove(project: Project, judged: ProjectRecord, isRootKnown: boolean): Promise<boolean> {
  const { mainRoot: root, directory } = project;
  const follow = async (): Promise<boolean> => {
    if (JSON.stringify(readRecord(directory)) !== JSON.stringify(judged)) return false;
    const present = recordOf({ root, directory });
    const record = isRootKnown ? present : { ...present, rootId: judged.rootId, repository: judged.repository };
    const movingFrom = await placesBefore(project, judged);
    if (movingFrom.length > 0) await writeRecord(directory, { ...record, movingFrom });
    if (movingFrom.length > 0 || judged.rootId !== undefined) await bringOver(project, movingFrom);
    await writeRecord(directory, record);
    return true;
  };
  return withLock({ directory: projectPaths(project).leases, key: "move" }, follow, { waitMs: LONGEST_WAIT_MS });
}
