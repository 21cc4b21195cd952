// The files that belong to hidden checks alone, going by what their commands name.
import { readdirSync, statSync } from "node:fs";
import { basename, dirname, join, relative, resolve } from "node:path";
import { pathSet } from "@dogged/path-set";
import { namedScripts, readShell, type SimpleCommand, textReader } from "@dogged/shell-commands";
import { ifPresent } from "@dogged/system";
import { isTestPath } from "./patterns.js";

export interface CheckSet {
  readonly checks?: readonly string[] | undefined;
  readonly hiddenChecks?: readonly string[] | undefined;
  /** Where they run, from the root. Default: the root. */
  readonly directory?: string | undefined;
}

interface Place {
  readonly root: string;
  readonly env: Readonly<Record<string, string | undefined>>;
}

/** A file of the project is taken for part of a check if it is a test, or has such a name. Else it may be what is tested. */
const CHECK_NAME =
  /(^|[-_./])(hidden|secret|held-?out|hold-?out|accept(ance)?|grade[rs]?|grading|expected|golden)([-_./]|$)/i;
const SCRIPT_NAME = /(^|[-_.])(tests?|checks?|verify|smoke|specs?)([-_.]|$)/i;
/** The work needs these as a whole. */
const ALL_TESTS = /^(tests?|spec|__tests__)$/;
const INSTALLED =
  /^\/(usr|bin|sbin|lib\w*|etc|dev(?!\/shm\/)|proc|sys|nix)(\/|$)|\/(node_modules|\.?venv|site-packages)(\/|$)/;
const SHARED = /^\/(var\/)?[^/]*$/;

const statOf = (path: string): ReturnType<typeof statSync> =>
  ifPresent(() => statSync(path), "ENOTDIR", "ELOOP", "ENAMETOOLONG", "EACCES");
const holds = (folder: string, path: string): boolean => !/^\.\.(\/|$)/.test(relative(folder, path));

/** What exists of a path, or of a pattern in its last part. */
function matching(path: string): string[] {
  if (statOf(path)) return [path];
  const folder = dirname(path);
  if (!/^[\w.*?-]*[*?][\w.*?-]*$/.test(basename(path).slice(0, 200))) return [];
  if (basename(folder) === "**") return matching(dirname(folder));
  if (!statOf(folder)?.isDirectory()) return [];
  const pattern = pathSet([basename(path)]);
  return readdirSync(folder).flatMap((name) => (pattern.has(name) ? [join(folder, name)] : []));
}

/** The existing paths among the words of the commands, and of the package scripts and recipes that they run. */
function namedPaths(commands: readonly string[], directory: string, { root, env }: Place): string[] {
  const expanded = (word: string): string =>
    word
      .replace(/^--?[\w-]+=|^\w+=/, "")
      .replace(/^~(?=\/)/, () => env.HOME ?? "~")
      .replace(/\$\{(\w+)\}|\$(\w+)/g, (whole, braced, bare) => env[braced ?? bare] ?? whole)
      .split("::")[0] ?? "";
  const pathsIn = (simple: readonly SimpleCommand[]): string[] => {
    let cwd = resolve(root, directory);
    return simple.flatMap(({ words: [program = "", ...args] }) => {
      const words = [...(program.includes("/") ? [program] : []), ...args].map(expanded);
      const paths = words.filter((word) => /^[^-\0][^\0]*$/.test(word)).flatMap((word) => matching(resolve(cwd, word)));
      if (program === "cd") cwd = paths[0] ?? cwd;
      return paths;
    });
  };
  const named = namedScripts(commands, directory, root, textReader(root));
  return [
    ...commands.flatMap((command) => pathsIn(readShell(command))),
    ...pathsIn(named.commands),
    ...named.reached.flatMap((path) => matching(join(root, path))),
  ];
}

function isPartOfCheck(path: string, { root, env }: Place): boolean {
  if (INSTALLED.test(holds(root, path) ? `/./${relative(root, path)}` : path) || holds(path, root)) return false;
  if (!holds(root, path)) {
    const isProgram = env.PATH?.split(":").includes(dirname(path)) || basename(dirname(path)) === "bin";
    return !isProgram && !SHARED.test(path) && !holds(path, env.HOME ?? "/");
  }
  const inner = relative(root, path);
  if (CHECK_NAME.test(inner) && !/^(src|lib|app)\//.test(inner)) return true;
  if (statOf(path)?.isDirectory()) return isTestPath(join(inner, "-")) && !ALL_TESTS.test(basename(inner));
  return isTestPath(inner) || (SCRIPT_NAME.test(basename(inner)) && !/(^|\/)(src|lib|app)\//.test(inner));
}

/** What the hidden checks name and no other check does: relative to the root, or absolute if it lies outside. */
export function hiddenFiles(sets: readonly CheckSet[], place: Place): string[] {
  if (!sets.some(({ hiddenChecks }) => hiddenChecks?.length)) return [];
  const named = (key: "checks" | "hiddenChecks"): string[] =>
    sets.flatMap((set) => namedPaths(set[key] ?? [], set.directory ?? ".", place));
  const shown = named("checks");
  const without = (path: string): string[] => {
    if (shown.includes(path)) return [];
    if (!shown.some((other) => holds(path, other))) return [path];
    return readdirSync(path).flatMap((name) => without(join(path, name)));
  };
  const hidden = named("hiddenChecks").filter((path) => isPartOfCheck(path, place));
  return [...new Set(hidden.flatMap(without))].map((path) =>
    holds(place.root, path) ? relative(place.root, path) : path,
  );
}
