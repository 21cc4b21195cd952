import { posix } from "node:path";
import { expandPattern, pathSet } from "@dogged/path-set";
import type { Link } from "@dogged/workspace";
import type { Protection } from "../schema.js";
import { isInTestFolder, matchesInAnyCase } from "./patterns.js";
import { settingsFileAt } from "./settings/files.js";

/** Protects these paths and no others; `undefined` if there are none. Throws `invalid-pattern`. */
export function protectionOf(protect: readonly string[], allowEdit: readonly string[]): Protection | undefined {
  const [asked, allowed] = [[...pathSet(protect).patterns], [...pathSet(allowEdit).patterns]];
  if (asked.length === 0) return undefined;
  return { asked, allowed, scripts: [], config: [], tests: [], packageScripts: false, manifests: false };
}

/**
 * What a file is to the checks, going by its path. `asked`: the user protects it. `runner`: it decides which tests run,
 * or a check runs it. `settings`: only some of its keys matter.
 */
export type Role = "asked" | "runner" | "test" | "settings" | "source";
export type RoleOf = (path: string) => Role;

const STRONGEST_FIRST: readonly Role[] = ["asked", "runner", "test", "settings"];
/** Bounds links that lead to each other. */
const MOST_ALIASES = 64;

interface Compiled {
  readonly key: string;
  readonly roleOf: RoleOf;
  isAllowed(path: string): boolean;
  isScript(path: string): boolean;
}

let compiled: Compiled | undefined;

/** The last result is kept, as every turn asks for the same. */
export function compile(protection: Protection): Compiled {
  const key = JSON.stringify(protection);
  if (compiled?.key === key) return compiled;
  const [asked, config, tests] = [pathSet(protection.asked), pathSet(protection.config), pathSet(protection.tests)];
  const scripts = pathSet([...protection.scripts, ...(protection.hiddenScripts ?? [])]);
  const roleOf = (path: string): Role => {
    if (asked.has(path)) return "asked";
    if (config.has(path)) return "runner";
    const isSettings = protection.manifests !== false && settingsFileAt(path) !== undefined;
    if (matchesInAnyCase(tests, path) && (!isSettings || isInTestFolder(path))) return "test";
    if (scripts.has(path)) return "runner";
    return isSettings ? "settings" : "source";
  };
  compiled = { key, roleOf, isAllowed: pathSet(protection.allowed).has, isScript: scripts.has };
  return compiled;
}

/** Whether the file is protected as a whole, and not only some keys or tests in it. */
export function protectsFile(protection: Protection, path: string, roleOf: RoleOf = rolesOf(protection)): boolean {
  return !compile(protection).isAllowed(path) && !["settings", "source"].includes(roleOf(path));
}

/** Whether a link is protected, itself or as the way to a folder of protected files. */
export function protectsLink(protection: Protection, link: string): boolean {
  const isNamedBelow = [...protection.asked, ...protection.scripts, ...(protection.hiddenScripts ?? [])]
    .flatMap(expandPattern)
    .some((pattern) => pattern.startsWith(`${link}/`));
  return isNamedBelow || [link, `${link}/-`].some((path) => protectsFile(protection, path));
}

/** A file has the strongest role of any path that leads to it through one of `links`. */
export function rolesOf(protection: Protection, root: string = "/", links: readonly Link[] = []): RoleOf {
  const { roleOf, isAllowed } = compile(protection);
  if (links.length === 0) return roleOf;
  const ways = links.map(({ path, target }) => ({
    link: path,
    target: posix.relative(root, posix.resolve(root, posix.dirname(path), target)),
  }));
  const protectedLinks = new Set(links.flatMap(({ path }) => (protectsLink(protection, path) ? [path] : [])));
  return (path) => {
    const aliases = new Set([path]);
    for (const alias of aliases) {
      for (const { link, target } of aliases.size < MOST_ALIASES ? ways : [])
        if (alias === target || alias.startsWith(`${target}/`)) aliases.add(link + alias.slice(target.length));
    }
    const found = [...aliases]
      .filter((alias) => alias === path || !isAllowed(alias))
      .flatMap((alias): Role[] => (protectedLinks.has(alias) ? [roleOf(alias), "test"] : [roleOf(alias)]));
    return STRONGEST_FIRST.find((role) => found.includes(role)) ?? "source";
  };
}
