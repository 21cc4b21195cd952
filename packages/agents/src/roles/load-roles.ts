import { readdir } from "node:fs/promises";
import { basename, join } from "node:path";
import { listed, readTextFile, suggest } from "@dogged/core";
import { DoggedError, isDoggedError, messageOf } from "@dogged/errors";
import { unlessMissing } from "@dogged/system";
import { BUILT_IN_ROLES } from "./built-in.js";
import { heldTo } from "./narrower.js";
import { type Role, withHash } from "./role.js";
import { parseRoleFile } from "./role-file.js";

const ROLES_DIRECTORY = ".dogged/roles";
/** Their files count at any depth. */
const OTHER_DIRECTORIES = [".claude/agents", ".opencode/agents", ".opencode/agent"];
// Some agents take the system prompt as one argument, which Linux limits to 128 KiB.
const MAX_ROLE_BYTES = 64 * 1024;

/** The roles that can be used, by name. */
export class Roles extends Map<string, Role> {
  /** Why a role cannot be used, by its name; or why a folder cannot be read, by its path. */
  readonly problems: Map<string, DoggedError> = new Map();
}

/** The files of a folder, under the role that each is named after. */
async function roleFiles(projectRoot: string, directory: string): Promise<Map<string, string[]>> {
  const recursive = directory !== ROLES_DIRECTORY;
  const paths = await unlessMissing(readdir(join(projectRoot, directory), { recursive })).catch((cause: unknown) => {
    const message = `${directory} cannot be read: ${messageOf(cause)}`;
    throw new DoggedError("file-unreadable", message, { hint: "Check its permissions.", cause });
  });
  const files = new Map<string, string[]>();
  for (const path of (paths ?? []).sort()) {
    const name = /^([^.].*)\.md$/.exec(basename(path).toLowerCase())?.[1];
    if (name && name !== "readme") files.set(name, [...(files.get(name) ?? []), `${directory}/${path}`]);
  }
  return files;
}

/**
 * The built-in roles, with those of `.dogged/roles/*.md` and then those of Claude Code and OpenCode added or laid over
 * them. A bad file takes away only its own role.
 */
export async function loadRoles(projectRoot: string): Promise<Roles> {
  const roles = new Roles(BUILT_IN_ROLES.map((role) => [role.name, withHash({ ...role, skills: [] })]));
  const builtIn = new Map(roles);
  /** The names that a file of Dogged's own folder has. No other file bears on them. */
  const settled = new Set<string>();
  const noteAs =
    (name: string) =>
    (error: unknown): undefined => {
      if (!isDoggedError(error)) throw error;
      roles.delete(name);
      roles.problems.set(name, error);
    };
  const aliases: [string, Role][] = [];

  function claim(name: string, role: Role): void {
    const first = roles.get(name);
    roles.set(name, first ? heldTo(first, role) : role);
  }

  async function add(name: string, [file = "", twin]: readonly string[]): Promise<void> {
    if (twin) {
      const hint = "Remove or rename one of them.";
      throw new DoggedError("invalid-role", `${file} and ${twin} both define the role "${name}".`, { hint });
    }
    const text = await readTextFile(join(projectRoot, file), { maxBytes: MAX_ROLE_BYTES });
    const parsed = await parseRoleFile({ name, file, text }, builtIn.get(name));
    const role = withHash(parsed.role);
    if (roles.get(name) === builtIn.get(name)) roles.set(name, role);
    else claim(name, role);
    if (parsed.alias) aliases.push([parsed.alias, role]);
  }

  for (const directory of [ROLES_DIRECTORY, ...OTHER_DIRECTORIES]) {
    const isOwn = directory === ROLES_DIRECTORY;
    // Any role might be overridden in Dogged's own folder, so none is known without it.
    const found = await roleFiles(projectRoot, directory).catch(isOwn ? undefined : noteAs(directory));
    const isOpen = (name: string): boolean => !settled.has(name) && !roles.problems.has(name);
    for (const [name, files] of found ?? []) {
      if (isOpen(name)) await add(name, files).catch(noteAs(name));
      if (isOwn) settled.add(name);
    }
    for (const [alias, role] of aliases.splice(0)) {
      if (isOpen(alias)) claim(alias, role);
      if (isOwn && !builtIn.has(alias)) settled.add(alias);
    }
  }
  return roles;
}

/** Fails with what is wrong with the role's file, or with `unknown-role`, naming the closest one. */
export function roleNamed(roles: ReadonlyMap<string, Role>, name: string): Role {
  const role = roles.get(name.toLowerCase());
  if (role) return role;
  const problems = roles instanceof Roles ? roles.problems : new Map<string, DoggedError>();
  const problem = problems.get(name.toLowerCase());
  if (problem) throw problem;
  const close = suggest(name, [...roles.keys(), ...problems.keys()]);
  const unread = problems.size > 0 ? ` These cannot be read: ${listed([...problems.keys()])}.` : "";
  throw new DoggedError("unknown-role", `There is no role ${JSON.stringify(name)}.`, {
    hint: close
      ? `Did you mean "${close}"?`
      : `Choose one of ${listed([...roles.keys()], 30)}, or add a file to ${ROLES_DIRECTORY}/.${unread}`,
  });
}
