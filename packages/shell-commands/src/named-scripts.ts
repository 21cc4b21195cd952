import { posix } from "node:path";
import { expandShell, ROOT } from "./expand-shell.js";
import { packageScriptsIn, selectedWorkspace } from "./package-scripts.js";
import { optionValue, type ProgramCall, programIn, SHELL, scriptArguments } from "./programs.js";
import { readShell, type SimpleCommand } from "./read-shell.js";
import type { ParseYaml } from "./recipes.js";
import { recipesOf, TASK_RUNNERS } from "./task-runners.js";
import type { ReadText } from "./text-reader.js";

/** All paths are relative to the root. */
export interface NamedScripts {
  /** What the commands name, themselves or through package scripts. What these go on to run may be the thing tested. */
  readonly files: string[];
  /** Those that a check runs first of all, so that nothing in the check can have generated them. */
  readonly leading: string[];
  /** Files that do not exist, and that a check would use in place of one that does. */
  readonly shadows: string[];
  readonly packageScripts: boolean;
  /**
   * All that the commands run, also through recipes and shell scripts, with the task files and manifests on the way.
   * A program counts even if it is compiled or missing. It is worked out when it is read.
   */
  readonly reached: string[];
  /** The commands that all this comes down to: those that lead to no further shell text. Also worked out when read. */
  readonly commands: SimpleCommand[];
}

const PACKAGE_MANAGER = /^(npm|pnpm|yarn|bun|turbo|nx|lerna)$/;
const SCRIPT_RUNNER = /^(run-s|run-p|npm-run-all)$/;
/** Programs and keywords whose arguments are another command. */
const WRAPPER = /^(while|until|elif|sudo|nohup|xargs|cross-env|bunx|pnpx|pdm|pipenv)$/;
/** Not a bare word, a pattern, or something with a variable in it. */
const FILE_NAME = /^(?=.*[./])[^$*?{}\\\n]+$/;
const OUTSIDE = /^\.\.(\/|$)/;
/** Bounds scripts that call each other in ever new folders. */
const MOST_LINES = 1000;

/** `deep`: go on into recipes and shell scripts. */
function findScripts(deep: boolean, ...search: Parameters<typeof namedScripts>): Omit<NamedScripts, "reached"> {
  const [commands, start, root, read, parseYaml] = search;
  const [files, leading, shadows] = [new Set<string>(), new Set<string>(), new Set<string>()];
  const scanned = new Set<string>();
  const last: SimpleCommand[] = [];
  let packageScripts = false;
  for (const command of commands) scan(command, start, true);
  return { files: [...files], leading: [...leading], shadows: [...shadows], packageScripts, commands: last };

  /** `leads`: nothing runs before this line. `script` is the file that holds it. */
  function scan(line: string, directory: string, leads: boolean, script?: string): void {
    const key = JSON.stringify([line, directory, leads, script]);
    if (scanned.has(key) || scanned.size >= MOST_LINES) return;
    scanned.add(key);
    let [cwd, first] = [directory, leads];
    const pushed: string[] = [];
    for (const simple of readShell(deep ? expandShell(line, script) : line)) {
      const { words, substitutions, operator } = simple;
      for (const inner of deep ? substitutions : []) scan(inner, cwd, false, script);
      const command = programIn(words);
      if (command?.program === "pushd") pushed.push(cwd);
      if (command?.program === "cd" || command?.program === "pushd") {
        const folder = command.args.find((arg) => !arg.startsWith("-"));
        cwd = resolve(cwd, folder);
      } else if (command?.program === "popd") cwd = pushed.pop() ?? cwd;
      else if (command) {
        const known = last.length;
        follow(command, cwd, first);
        if (last.length === known) last.push(simple);
        first = false;
      }
      if (operator === "(") pushed.push(cwd);
      if (operator === ")") cwd = pushed.pop() ?? cwd;
    }
  }

  function follow(command: ProgramCall, cwd: string, first: boolean): void {
    const { path, program, args } = command;
    const isShell = SHELL.test(program);
    for (const word of [...(path.includes("/") ? [path] : []), ...scriptArguments(command)]) {
      const script = resolve(cwd, word);
      const text = nameScript(script, first) ?? (program === "node" ? nameScript(`${script}.js`, first) : undefined);
      // A shell script's other programs may be the very thing that it tests, so only its package scripts count.
      const isShellScript = text !== undefined && (isShell || /^#!.*sh\b/.test(text));
      if (isShellScript && /\b(npm|pnpm|yarn|bun)\b/.test(text)) packageScripts = true;
      if (!deep || OUTSIDE.test(script)) continue;
      if (text === undefined) {
        if (script !== "." && FILE_NAME.test(word) && FILE_NAME.test(`./${script}`)) files.add(script);
      } else if (isShellScript || /^(source|\.)$/.test(program) || (word === path && !text.startsWith("#!")))
        scan(text, cwd, false, script);
    }
    if (isShell) scan(optionValue(args, /^-[a-z]*c$/) ?? "", cwd, first);
    if (deep) followFurther(command, cwd);
    else if (TASK_RUNNERS.has(program)) nameTaskFile(command, cwd, first);
    if (PACKAGE_MANAGER.test(program) || (program === "node" && args.includes("--run"))) followPackage(args, cwd);
  }

  function followFurther(command: ProgramCall, cwd: string): void {
    const { program, args } = command;
    const inner = WRAPPER.test(program) && programIn(args);
    if (inner) follow(inner, cwd, false);
    if (SCRIPT_RUNNER.test(program)) followPackage(args, cwd);
    const module = program.startsWith("python") && optionValue(args, /^-m$/)?.replaceAll(".", "/");
    if (module) for (const end of [".py", "/__main__.py"]) nameScript(resolve(cwd, module + end), false);
    const open = (path: string): string | undefined => nameScript(resolve(".", path), false);
    for (const { text, folder } of recipesOf(command, posix.join(ROOT, cwd), { parseYaml, open })) {
      scan(text, resolve(".", folder), false);
    }
  }

  function nameTaskFile({ program, args }: ProgramCall, cwd: string, first: boolean): void {
    const folder = resolve(cwd, optionValue(args, /^(-C|--directory)$/));
    const given = optionValue(args, /^(-f|--file|--justfile|--taskfile)$/);
    const names = given ? [given] : (TASK_RUNNERS.get(program)?.files ?? []);
    nameScript(firstOf(names.map((file) => resolve(folder, file))), first);
  }

  function followPackage(args: readonly string[], cwd: string): void {
    packageScripts = true;
    const workspace = deep ? selectedWorkspace(args, (path) => textAt(resolve(".", path))) : undefined;
    const folder = workspace ? resolve(".", workspace) : cwd;
    const segments = resolve(folder, optionValue(args, /^(-C|--prefix|--dir|--cwd)$/)).split("/");
    const nearestFirst = segments.map((_, up) =>
      posix.join(...segments.slice(0, segments.length - up), "package.json"),
    );
    const manifest = firstOf([...new Set([...nearestFirst, "package.json"])]);
    const scripts = packageScriptsIn(deep ? nameScript(manifest, false) : textAt(manifest));
    for (const name of args.map((word) => (word === "t" ? "test" : word))) {
      for (const script of [`pre${name}`, name, `post${name}`]) {
        scan(scripts.get(script) ?? "", posix.dirname(manifest ?? "."), false);
      }
    }
    // As in `pnpm exec tsx check.ts`.
    const inner = programIn(args);
    const isFolder = deep && inner && textAt(resolve(cwd, `${inner.path}/package.json`)) !== undefined;
    if (inner && !scripts.has(inner.path) && !isFolder && !workspace) follow(inner, cwd, false);
  }

  /** The first that exists. Those before it would shadow it. */
  function firstOf(candidates: readonly string[]): string | undefined {
    const at = candidates.findIndex((path) => textAt(path) !== undefined);
    for (const path of candidates.slice(0, Math.max(0, at))) shadows.add(path);
    return candidates[at];
  }

  /** Gives the script's text. A compiled program is no script. */
  function nameScript(path: string | undefined, first: boolean): string | undefined {
    const text = textAt(path);
    if (path === undefined || text === undefined || text.includes("\0")) return undefined;
    files.add(path);
    if (first) leading.add(path);
    return text;
  }

  function textAt(path: string | undefined): string | undefined {
    return path === undefined || OUTSIDE.test(path) ? undefined : read(path);
  }

  function resolve(cwd: string, word: string = "."): string {
    const path = `${word}/`.startsWith(`${ROOT}/`) ? root + word.slice(ROOT.length) : word;
    return posix.relative(root, posix.resolve(root, cwd, path)) || ".";
  }
}

/** Finds the scripts that shell commands run. Without `parseYaml`, it reaches a Taskfile but not its recipes. */
export function namedScripts(
  commands: readonly string[],
  directory: string,
  root: string,
  read: ReadText,
  parseYaml?: ParseYaml,
): NamedScripts {
  return {
    ...findScripts(false, commands, directory, root, read, parseYaml),
    get reached(): string[] {
      return findScripts(true, commands, directory, root, read, parseYaml).files;
    },
    get commands(): SimpleCommand[] {
      return findScripts(true, commands, directory, root, read, parseYaml).commands;
    },
  };
}
