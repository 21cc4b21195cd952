import { createHash } from "node:crypto";
import { existsSync, readFileSync, realpathSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import { DoggedError, hasCode, messageOf } from "@dogged/errors";
import { makeDirectory, writeDurably } from "@dogged/system";
import { findWorkspace } from "@dogged/workspace";
import type { Environment } from "../agent/driver.js";

export interface Project {
  /** The workspace that the caller is in. */
  readonly root: string;
  /** The checkout that the project is named after; it differs from `root` in a linked worktree. */
  readonly mainRoot: string;
  /** The user's state directory. */
  readonly home: string;
  /** This project's part of it. */
  readonly directory: string;
}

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

function directoryFor(home: string, mainRoot: string): string {
  const name = basename(mainRoot)
    .replace(/[^\w.-]+/g, "-")
    .slice(0, 40);
  return join(home, "projects", `${name}-${createHash("sha256").update(mainRoot).digest("hex").slice(0, 12)}`);
}

function existingDirectory(path: string): string {
  const hint = "Give -C a directory that exists.";
  try {
    if (statSync(path).isDirectory()) return realpathSync(path);
  } catch (cause) {
    const why = hasCode(cause, "ENOENT", "ENOTDIR") ? "does not exist" : `cannot be opened (${messageOf(cause)})`;
    throw new DoggedError("missing-directory", `The directory ${path} ${why}.`, { hint, cause });
  }
  throw new DoggedError("missing-directory", `${path} is not a directory.`, { hint });
}

/** Outside git, a project is marked by its `.dogged` folder or by having had runs. */
function markedAncestor(home: string, start: string): string | undefined {
  for (let path = start; ; path = dirname(path)) {
    const marker = join(path, ".dogged");
    if ((marker !== home && existsSync(marker)) || existsSync(directoryFor(home, path))) return path;
    if (path === dirname(path)) return undefined;
  }
}

/** Checked by hand, as finding the project must not load zod: see `saved-view.ts`. */
function recordedRoot(directory: string): string {
  const record = join(directory, "project.json");
  const { root }: { root?: unknown } = Object(JSON.parse(readFileSync(record, "utf8")));
  if (typeof root === "string") return root;
  throw new DoggedError("project-unreadable", `${record} names no project.`, {
    hint: "Run the command from the project's own folder.",
  });
}

/** Finds the same project from any of its folders and worktrees. It writes nothing. */
export async function findProject(cwd: string, env: Environment): Promise<Project> {
  const start = existingDirectory(resolve(cwd));
  const home = stateHome(env);
  const [owner] = pathWithin(join(home, "projects"), start)?.split(sep) ?? [];
  if (owner) {
    // One of Dogged's own worktrees or artifact folders.
    const directory = join(home, "projects", owner);
    const root = recordedRoot(directory);
    return { root, mainRoot: root, home, directory };
  }
  const workspace = await findWorkspace(start);
  const root = workspace.git ? workspace.root : (markedAncestor(home, start) ?? start);
  const mainRoot = workspace.git ? workspace.mainRoot : root;
  return { root, mainRoot, home, directory: directoryFor(home, mainRoot) };
}

export async function ensureProject(project: Project): Promise<void> {
  const record = join(project.directory, "project.json");
  if (existsSync(record)) return;
  try {
    await makeDirectory(project.directory);
    await writeDurably(record, `${JSON.stringify({ root: project.mainRoot })}\n`);
  } catch (cause) {
    throw new DoggedError("state-unwritable", `Cannot keep state in ${project.home}: ${messageOf(cause)}`, {
      hint: "Set DOGGED_HOME to a directory that you can write to.",
      cause,
    });
  }
}
