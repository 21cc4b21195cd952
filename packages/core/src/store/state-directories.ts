// Which state directory belongs to which project. One keeps the name that it was made with when its project moves,
// because an agent that has outlived its runner still writes there.
import { createHash } from "node:crypto";
import { existsSync, readdirSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { linkedWorktrees, repositoryMarks } from "@dogged/workspace";
import { identityOf, ifReachable, type ProjectRecord, readRecord } from "./project-record.js";

export interface StateDirectory {
  readonly directory: string;
  readonly record: ProjectRecord | undefined;
}

export interface RecordedDirectory extends StateDirectory {
  readonly record: ProjectRecord;
}

function nameFor(root: string): string {
  const name = basename(root)
    .replace(/[^\w.-]+/g, "-")
    .slice(0, 40);
  return `${name}-${createHash("sha256").update(root).digest("hex").slice(0, 12)}`;
}

/** The name that the state directory had when its record was written. */
export const recordedName = ({ root, directory }: ProjectRecord): string =>
  directory === undefined ? nameFor(root) : basename(directory);

/** A state directory that a person has renamed belongs to the project that it is now named for. */
export const isRenamed = ({ directory, record }: RecordedDirectory): boolean =>
  basename(directory) !== recordedName(record);

/** The first of the project's names that `isFree`. Others may be held by projects that were at this path before. */
export function freeDirectoryFor(home: string, root: string, isFree: (directory: string) => boolean): string {
  const plain = join(home, "projects", nameFor(root));
  for (let number = 1; ; number++) {
    const directory = number === 1 ? plain : `${plain}.${number}`;
    if (isFree(directory)) return directory;
  }
}

/** The entries of a folder, or none if it is out of reach. */
export const namesIn = (folder: string): string[] => ifReachable(() => readdirSync(folder)) ?? [];

export function recordedDirectories(home: string): RecordedDirectory[] {
  return namesIn(join(home, "projects")).flatMap((name) => {
    const directory = join(home, "projects", name);
    const record = readRecord(directory);
    return record ? [{ directory, record }] : [];
  });
}

/** Whether the folder that the record was made for is no longer at its path. */
function hasLeft({ root, rootId }: ProjectRecord): boolean {
  const present = identityOf(root);
  return rootId && present ? present !== rootId : !existsSync(root);
}

/** Whether the folder at the recorded path is the project, or stands in for it as a new clone or a restored backup. */
export function isInPlace({ directory, record }: RecordedDirectory): boolean {
  const { root, rootId, directoryId, repository = [] } = record;
  if (!hasLeft(record)) return true;
  if (!existsSync(root)) return false;
  const parent = dirname(root);
  if (namesIn(parent).some((name) => identityOf(join(parent, name)) === rootId)) return false;
  // When both were restored or mounted anew, identities say nothing.
  if (directoryId !== identityOf(directory)) return true;
  return repositoryMarks(root).some((mark) => repository.includes(mark));
}

/** For a record with no identity, git's note of a worktree in the state directory is the only sign of a move. */
function hasWorktreeIn(root: string, { directory, record }: RecordedDirectory): boolean {
  if (record.rootId !== undefined || !existsSync(join(directory, "worktrees")) || !hasLeft(record)) return false;
  return linkedWorktrees(root).some((path) => dirname(path).endsWith(`/${basename(directory)}/worktrees`));
}

/** The state directory of the project at `root`, if it has one. `all` is asked only if its name does not settle it. */
export function findStateDirectory(
  home: string,
  root: string,
  all: () => readonly RecordedDirectory[],
): StateDirectory | undefined {
  const name = nameFor(root);
  const directory = join(home, "projects", name);
  const record = readRecord(directory);
  const rootId = identityOf(root);
  if (record?.root === root && record.rootId === rootId) return { directory, record };
  const untouched = all().filter((state) => !isRenamed(state));
  return (
    all().find((state) => isRenamed(state) && basename(state.directory).replace(/\.\d+$/, "") === name) ??
    untouched.find(({ record }) => rootId && record.rootId === rootId && (record.root === root || hasLeft(record))) ??
    untouched.find((state) => state.record.root === root && isInPlace(state)) ??
    untouched.find((state) => hasWorktreeIn(root, state)) ??
    (!record && existsSync(directory) ? { directory, record } : undefined)
  );
}
