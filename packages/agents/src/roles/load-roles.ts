import { readdir } from "node:fs/promises";
import { join } from "node:path";
import { readTextFile, suggest } from "@dogged/core";
import { DoggedError, messageOf } from "@dogged/errors";
import { unlessMissing } from "@dogged/system";
import { BUILT_IN_ROLES } from "./built-in.js";
import { type Role, withHash } from "./role.js";
import { parseRoleFile } from "./role-file.js";

const ROLES_DIRECTORY = ".dogged/roles";
// Some agents take the system prompt as one argument, which Linux limits to 128 KiB.
const MAX_ROLE_BYTES = 64 * 1024;

async function roleFiles(projectRoot: string): Promise<string[]> {
  const names = await unlessMissing(readdir(join(projectRoot, ROLES_DIRECTORY))).catch((cause: unknown) => {
    throw new DoggedError("file-unreadable", `${ROLES_DIRECTORY} cannot be read: ${messageOf(cause)}`, {
      hint: "Check its permissions.",
      cause,
    });
  });
  return (names ?? []).filter((name) => /^[^.].*\.md$/i.test(name) && name.toLowerCase() !== "readme.md").sort();
}

/** The built-in roles, with those of `.dogged/roles/*.md` added or laid over them. */
export async function loadRoles(projectRoot: string): Promise<Map<string, Role>> {
  const roles = new Map(BUILT_IN_ROLES.map((role) => [role.name, withHash({ ...role, skills: [] })]));
  for (const fileName of await roleFiles(projectRoot)) {
    const name = fileName.slice(0, -".md".length).toLowerCase();
    const file = `${ROLES_DIRECTORY}/${fileName}`;
    const base = roles.get(name);
    if (base?.file) {
      throw new DoggedError("invalid-role", `${base.file} and ${file} both define the role "${name}".`, {
        hint: "Remove or rename one of them.",
      });
    }
    const text = await readTextFile(join(projectRoot, file), { maxBytes: MAX_ROLE_BYTES });
    roles.set(name, withHash(await parseRoleFile({ name, file, text }, base)));
  }
  return roles;
}

/** Fails with `unknown-role`, naming the closest one. */
export function roleNamed(roles: ReadonlyMap<string, Role>, name: string): Role {
  const role = roles.get(name.toLowerCase());
  if (role) return role;
  const close = suggest(name, roles.keys());
  throw new DoggedError("unknown-role", `There is no role ${JSON.stringify(name)}.`, {
    hint: close
      ? `Did you mean "${close}"?`
      : `Choose one of ${[...roles.keys()].join(", ")}, or add a file to ${ROLES_DIRECTORY}/.`,
  });
}
