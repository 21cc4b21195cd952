// Checked by hand, as finding the project must not load zod: see `saved-view.ts`.
import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { ignoring } from "@dogged/errors";
import { tryParseJson, writeDurably } from "@dogged/system";
import { repositoryMarks } from "@dogged/workspace";

/** Where a project's main checkout and its state directory are, or were. */
export interface Place {
  readonly root: string;
  readonly directory: string;
}

/** The content of `project.json`. The oldest have only `root`. */
export interface ProjectRecord {
  readonly root: string;
  readonly directory?: string | undefined;
  /** `identityOf` each of the two. */
  readonly rootId?: string | undefined;
  readonly directoryId?: string | undefined;
  /** `repositoryMarks` of the root. */
  readonly repository?: readonly string[] | undefined;
  /** Present until the runs and worktrees have been brought over from these places. */
  readonly movingFrom?: readonly Place[] | undefined;
}

/** `undefined` if `read` fails because its path is gone, closed to us or of another type. */
export function ifReachable<Value>(read: () => Value): Value | undefined {
  try {
    return read();
  } catch (error) {
    return ignoring("ENOENT", "ENOTDIR", "EISDIR", "EACCES", "EPERM", "ELOOP")(error);
  }
}

/** `undefined` if the file is out of reach or is not JSON. */
export const readJson = (file: string): unknown => ifReachable(() => tryParseJson(readFileSync(file, "utf8")));

export const recordFile = (directory: string): string => join(directory, "project.json");

/**
 * What a folder keeps when it is renamed, and no copy or successor has: an inode is reused, but not with its birth time.
 * `undefined` if the folder is out of reach, or the system keeps no birth time.
 */
export function identityOf(folder: string): string | undefined {
  const stats = ifReachable(() => statSync(folder, { bigint: true }));
  if (!stats?.birthtimeNs || (stats.birthtimeNs === stats.ctimeNs && birthTimeIsChangeTime())) return undefined;
  return `${stats.ino}-${stats.birthtimeNs}`;
}

/** Where the kernel cannot be asked for birth times, Node gives every file's change time instead. */
function birthTimeIsChangeTime(): boolean {
  return ["/", "/dev"].every((path) => {
    const stats = statSync(path, { bigint: true, throwIfNoEntry: false });
    return stats?.birthtimeNs === stats?.ctimeNs;
  });
}

const textOf = (value: unknown): string | undefined => (typeof value === "string" ? value : undefined);

const isRecord = (value: unknown): value is Record<string, unknown> => typeof value === "object" && value !== null;

export function isPlace(value: unknown): value is Place {
  return isRecord(value) && typeof value.root === "string" && typeof value.directory === "string";
}

/** `undefined` if there is none that can be read. Such a state directory is known by its name alone. */
export function readRecord(directory: string): ProjectRecord | undefined {
  const stored = readJson(recordFile(directory));
  if (!isRecord(stored) || typeof stored.root !== "string") return undefined;
  const { root, repository, movingFrom } = stored;
  return {
    root,
    directory: textOf(stored.directory),
    rootId: textOf(stored.rootId),
    directoryId: textOf(stored.directoryId),
    repository: Array.isArray(repository) ? repository.map(String) : undefined,
    movingFrom: Array.isArray(movingFrom) ? movingFrom.filter(isPlace) : undefined,
  };
}

export function recordOf({ root, directory }: Place): ProjectRecord {
  const identities = { rootId: identityOf(root), directoryId: identityOf(directory) };
  return { root, directory, ...identities, repository: repositoryMarks(root) };
}

export function writeRecord(directory: string, record: ProjectRecord): Promise<void> {
  return writeDurably(recordFile(directory), `${JSON.stringify(record)}\n`);
}
