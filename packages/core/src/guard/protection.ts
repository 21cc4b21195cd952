import { posix } from "node:path";
import { expandPattern, type PathSet, pathSet } from "@dogged/path-set";
import type { Link } from "@dogged/workspace";
import type { Protection } from "../contracts/protection.js";

/** Protects these paths and no others; `undefined` if there are none. Throws `invalid-pattern`. */
export function protectionOf(protect: readonly string[], allowEdit: readonly string[]): Protection | undefined {
  const [asked, allowed] = [[...pathSet(protect).patterns], [...pathSet(allowEdit).patterns]];
  if (asked.length === 0) return undefined;
  return { asked, allowed, scripts: [], config: [], tests: [], packageScripts: false, manifests: false };
}

/** `whole`: any change. `existing`: any change, unless the run made the file. `part`: only some keys or sections. */
export type Guarding = "whole" | "existing" | "part" | undefined;
export type GuardingOf = (path: string) => Guarding;

const STRONGEST_FIRST = ["whole", "existing", "part"] as const;
const MANIFEST = /(^|\/)(package\.json|pyproject\.toml|setup\.cfg|vite\.config\.\w+)$/;
/** Bounds links that lead to each other. */
const MOST_ALIASES = 64;

let compiled: { readonly key: string; readonly guarding: GuardingOf; readonly allowed: PathSet } | undefined;

/** The last result is kept, as every turn asks for the same. */
function compile(protection: Protection): NonNullable<typeof compiled> {
  const key = JSON.stringify(protection);
  if (compiled?.key === key) return compiled;
  const whole = [protection.asked, protection.scripts, protection.config].map((patterns) => pathSet(patterns));
  const [tests, allowed] = [pathSet(protection.tests), pathSet(protection.allowed)];
  const guarding = (path: string): Guarding => {
    if (allowed.has(path)) return undefined;
    if (whole.some((set) => set.has(path))) return "whole";
    if (tests.has(path)) return "existing";
    const isManifest = protection.manifests !== false && MANIFEST.test(path) && !/(^|\/)node_modules\//.test(path);
    return isManifest ? "part" : undefined;
  };
  compiled = { key, guarding, allowed };
  return compiled;
}

/** Whether a link is protected, itself or as the way to a folder of protected files. */
export function protectsLink(protection: Protection, link: string): boolean {
  const { guarding } = compile(protection);
  const isNamedBelow = [...protection.asked, ...protection.scripts]
    .flatMap(expandPattern)
    .some((pattern) => pattern.startsWith(`${link}/`));
  return isNamedBelow || [link, `${link}/-`].some((path) => ["whole", "existing"].includes(guarding(path) ?? ""));
}

/** How each path is protected. A file is protected as well as any path that leads to it through one of `links`. */
export function guardingOf(protection: Protection, root = "/", links: readonly Link[] = []): GuardingOf {
  const { guarding, allowed } = compile(protection);
  if (links.length === 0) return guarding;
  const ways = links.map(({ path, target }) => ({
    link: path,
    target: posix.relative(root, posix.resolve(root, posix.dirname(path), target)),
  }));
  const protectedLinks = new Set(links.flatMap(({ path }) => (protectsLink(protection, path) ? [path] : [])));
  return (path) => {
    if (allowed.has(path)) return undefined;
    const aliases = new Set([path]);
    for (const alias of aliases) {
      for (const { link, target } of aliases.size < MOST_ALIASES ? ways : [])
        if (alias === target || alias.startsWith(`${target}/`)) aliases.add(link + alias.slice(target.length));
    }
    const found = [...aliases].map((alias) => guarding(alias) ?? (protectedLinks.has(alias) ? "existing" : undefined));
    return STRONGEST_FIRST.find((how) => found.includes(how));
  };
}
