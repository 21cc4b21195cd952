import { existsSync, realpathSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import { DoggedError, hasCode, installed, messageOf } from "@dogged/errors";
import { makeDirectory } from "@dogged/system";
import { findWorkspace } from "@dogged/workspace";
import type { Environment } from "../contracts/driver.js";
import type { Project } from "../contracts/project.js";
import { identityOf, type ProjectRecord, readRecord, recordFile, recordOf, writeRecord } from "./project-record.js";
import {
  findStateDirectory,
  freeDirectoryFor,
  isInPlace,
  namesIn,
  type RecordedDirectory,
  recordedDirectories,
  type StateDirectory,
} from "./state-directories.js";

/** The real path of something that may not exist yet. */
function realPath(path: string): string {
  return existsSync(path) ? realpathSync(path) : join(realPath(dirname(path)), basename(path));
}

function stateHome(env: Environment): string {
  if (env.DOGGED_HOME) return realPath(resolve(env.DOGGED_HOME));
  const { XDG_STATE_HOME: state } = env;
  return realPath(join(state && isAbsolute(state) ? state : join(env.HOME || homedir(), ".local", "state"), "dogged"));
}

/** `path` relative to `root`, or `undefined` if it lies outside. */
export function pathWithin(root: string, path: string): string | undefined {
  const inner = relative(root, path);
  return inner === ".." || inner.startsWith(`..${sep}`) || isAbsolute(inner) ? undefined : inner;
}

/** Only the native call gives a name as the file system spells it, where that ignores case. */
function existingDirectory(path: string): string {
  const hint = "Give -C a directory that exists.";
  try {
    if (statSync(path).isDirectory()) return realpathSync.native(path);
  } catch (cause) {
    const why = hasCode(cause, "ENOENT", "ENOTDIR") ? "does not exist" : `cannot be opened (${messageOf(cause)})`;
    throw new DoggedError("missing-directory", `The directory ${path} ${why}.`, { hint, cause });
  }
  throw new DoggedError("missing-directory", `${path} is not a directory.`, { hint });
}

/** Outside git, a project is marked by its `.dogged` folder or by having had runs. */
function markedAncestor(home: string, start: string, hasState: (root: string) => boolean): string | undefined {
  for (let path = start; ; path = dirname(path)) {
    const marker = join(path, ".dogged");
    if ((marker !== home && existsSync(marker)) || hasState(path)) return path;
    if (path === dirname(path)) return undefined;
  }
}

interface Located {
  readonly project: Project;
  readonly record: ProjectRecord | undefined;
  /** False if the root is only the record's word. */
  readonly isRootKnown: boolean;
}

async function locate(start: string, home: string): Promise<Located> {
  const [name] = pathWithin(join(home, "projects"), start)?.split(sep) ?? [];
  if (name) {
    // The caller is in one of Dogged's own worktrees or artifact folders.
    const directory = join(home, "projects", name);
    const record = readRecord(directory);
    const hint = "Run the command from the project's own folder.";
    if (!record) throw new DoggedError("project-unreadable", `${recordFile(directory)} names no project.`, { hint });
    return { project: { root: record.root, mainRoot: record.root, home, directory }, record, isRootKnown: false };
  }
  let all: RecordedDirectory[] | undefined;
  const stateOf = (root: string): StateDirectory | undefined =>
    findStateDirectory(home, root, () => (all ??= recordedDirectories(home)));
  const workspace = await findWorkspace(start);
  const root = workspace.git ? workspace.root : (markedAncestor(home, start, (path) => !!stateOf(path)) ?? start);
  const mainRoot = workspace.git ? workspace.mainRoot : root;
  const state = stateOf(mainRoot);
  // A record that has appeared since the search is that of this project's first run.
  const isFree = (path: string): boolean => !all?.some(({ directory }) => directory === path);
  const directory = state?.directory ?? freeDirectoryFor(home, mainRoot, isFree);
  return { project: { root, mainRoot, home, directory }, record: state?.record, isRootKnown: true };
}

function hasMoved({ mainRoot, directory }: Project, record: ProjectRecord): boolean {
  return record.root !== mainRoot || (record.directory ?? directory) !== directory || record.movingFrom !== undefined;
}

/**
 * Finds the same project from any of its folders and worktrees, also after it or the state directory has moved. It
 * writes only to bring the project's record, and what depends on it, up to date.
 */
export async function findProject(cwd: string, env: Environment): Promise<Project> {
  const { project, record, isRootKnown } = await locate(existingDirectory(resolve(cwd)), stateHome(env));
  if (!record) return project;
  const isIdentified = record.directory !== undefined && (!isRootKnown || record.rootId === identityOf(record.root));
  if (isIdentified && !hasMoved(project, record)) return project;
  const { followMove } = await installed(import("./follow-move.js"));
  try {
    if (await followMove(project, record, isRootKnown)) return project;
  } catch (cause) {
    // State that has not moved can be read without being written to.
    if (!hasMoved(project, record) && hasCode(cause, "EROFS", "EACCES", "EPERM", "ENOSPC", "EDQUOT")) return project;
    const message = `The runs in ${project.directory} cannot be brought to their new place: ${messageOf(cause)}`;
    throw new DoggedError("move-unfinished", message, { hint: "Mend the cause, and run the command again.", cause });
  }
  return findProject(cwd, env);
}

/** Each project that has state in `home`, where it was last seen. Its folder may be gone. No plugin is needed. */
export function allProjects(home: string): Project[] {
  return recordedDirectories(home).map(({ directory, record: { root } }) => ({
    root,
    mainRoot: root,
    home,
    directory,
  }));
}

/** Whether one of `allProjects` is still in its folder. */
export function isProjectInPlace({ directory }: Project): boolean {
  const record = readRecord(directory);
  return record !== undefined && isInPlace({ directory, record });
}

/** The state directories that hold runs and are missing from `allProjects`, as their record cannot be read. */
export function unrecordedProjects(home: string): string[] {
  const all = namesIn(join(home, "projects")).map((name) => join(home, "projects", name));
  return all.filter((directory) => !readRecord(directory) && namesIn(join(directory, "runs")).length > 0);
}

/** Makes the project's state directory, if it has none yet. */
export async function ensureProject(project: Project): Promise<void> {
  const { mainRoot: root, directory } = project;
  if (existsSync(recordFile(directory))) return;
  try {
    await makeDirectory(directory);
    await writeRecord(directory, recordOf({ root, directory }));
  } catch (cause) {
    throw new DoggedError("state-unwritable", `Cannot keep state in ${project.home}: ${messageOf(cause)}`, {
      hint: "Set DOGGED_HOME to a directory that you can write to.",
      cause,
    });
  }
}
