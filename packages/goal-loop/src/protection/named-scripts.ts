import { posix } from "node:path";
import { packageScriptsIn } from "./manifests.js";

export interface NamedScripts {
  /** Relative to the root. */
  readonly files: string[];
  /** Those that a check runs first of all, so that nothing in the check can have generated them. */
  readonly leading: string[];
  readonly packageScripts: boolean;
}

/** The start of a text file, by its path from the root; `undefined` if there is none. */
export type ReadText = (path: string) => string | undefined;

const SHELL = /^(ba|da|z|k)?sh$/;
const INTERPRETER =
  /^((ba|da|z|k)?sh|source|\.|node|tsx|ts-node|deno|bun|python[\d.]*|ruby|perl|php|bats|lua|Rscript)$/;
const PACKAGE_MANAGER = /^(npm|pnpm|yarn|bun|turbo|nx|lerna)$/;
const WRAPPER = /^(env|time|exec|command|nice|timeout|npx|uv|poetry|run|!|if|then|do|\{|\w+=.*|-.*|\d+[smh]?)$/s;
/** With one of these, the interpreter's argument is the thing being checked, or code, and not a script. */
const NOT_RUNNING = /^(-[cemnp]|--check|--eval|--print|check|lint|fmt|build)$/;
const TASK_FILES: ReadonlyMap<string, readonly string[]> = new Map([
  ["make", ["GNUmakefile", "makefile", "Makefile"]],
  ["just", ["justfile", "Justfile"]],
  ["task", ["Taskfile.yml", "Taskfile.yaml"]],
  ["rake", ["Rakefile"]],
]);
const DEEPEST = 6;

/** The words of each simple command in a shell line. It knows quotes and separators, and expands nothing. */
function simpleCommands(line: string): string[][] {
  const commands: string[][] = [[]];
  for (const [token] of line.matchAll(
    /\d?[<>]+&?\s*[^\s;&|()]*|[;&|()\n]|(?:'[^']*'|"(?:\\.|[^"\\])*"|\\.|[^\s;&|()<>'"\\])+/gs,
  )) {
    if (/^[;&|()\n]$/.test(token)) commands.push([]);
    else if (!/^\d?[<>]/.test(token)) {
      commands.at(-1)?.push(token.replace(/'([^']*)'|"((?:\\.|[^"\\])*)"|\\(.)/gs, (_all, a, b, c) => a ?? b ?? c));
    }
  }
  return commands.filter((words) => words.length > 0);
}

/** Finds the scripts that shell commands run, also through package scripts and `sh -c`. */
export function namedScripts(checks: readonly string[], directory: string, root: string, read: ReadText): NamedScripts {
  const files = new Set<string>();
  const leading = new Set<string>();
  const followed = new Set<string>();
  let packageScripts = false;

  function name(word: string, cwd: string, depth: number, first: boolean, program?: string): void {
    const path = posix.isAbsolute(word) ? posix.relative(root, word) : posix.join(cwd, word);
    const text = path.startsWith("..") || files.has(path) ? undefined : read(path);
    if (text === undefined || text.includes("\0")) return;
    files.add(path);
    if (first) leading.add(path);
    const isShell = program === undefined ? /^#!.*sh\b/.test(text) : SHELL.test(program);
    // A shell script's other programs may be the very thing that it tests, so only its package scripts are followed.
    if (isShell && /\b(npm|pnpm|yarn|bun)\b/.test(text) && depth < DEEPEST) packageScripts = true;
  }

  function followPackage(words: readonly string[], cwd: string, depth: number): void {
    packageScripts = true;
    let folder = cwd;
    while (read(posix.join(folder, "package.json")) === undefined && folder !== ".") folder = posix.dirname(folder);
    const scripts = packageScriptsIn(read(posix.join(folder, "package.json")) ?? "");
    for (const word of words.map((word) => (word === "t" ? "test" : word))) {
      for (const script of [`pre${word}`, word, `post${word}`]) {
        const line = scripts.get(script);
        if (line === undefined || followed.has(`${folder}:${script}`)) continue;
        followed.add(`${folder}:${script}`);
        scan(line, folder, depth + 1);
      }
    }
  }

  function scan(line: string, start: string, depth: number): void {
    let cwd = start;
    let first = depth === 0;
    for (const words of depth > DEEPEST ? [] : simpleCommands(line)) {
      const [word = "", ...args] = words.slice(
        Math.max(
          0,
          words.findIndex((word) => !WRAPPER.test(word)),
        ),
      );
      const program = posix.basename(word);
      if (program === "cd") {
        cwd = posix.join(cwd, posix.isAbsolute(args[0] ?? "") ? "." : (args[0] ?? "."));
        if (cwd.startsWith("..")) return;
        continue;
      }
      if (word.includes("/")) name(word, cwd, depth, first);
      if (PACKAGE_MANAGER.test(program) || (program === "node" && args.includes("--run")))
        followPackage(args, cwd, depth);
      for (const file of TASK_FILES.get(program) ?? []) name(file, cwd, depth, first, program);
      if (SHELL.test(program) && /^-\w*c$/.test(args[0] ?? "")) scan(args[1] ?? "", cwd, depth + 1);
      else if (INTERPRETER.test(program)) {
        const at = args.findIndex(
          (arg) => !arg.startsWith("-") && read(posix.resolve(root, cwd, arg).slice(root.length + 1)) !== undefined,
        );
        const options = args.slice(0, Math.max(0, at));
        const runs = !options.some((arg) => NOT_RUNNING.test(arg) && !(SHELL.test(program) && arg === "-e"));
        const scripts = at < 0 || !runs ? [] : args.slice(at, options.includes("--test") ? undefined : at + 1);
        for (const script of scripts) name(script, cwd, depth, first, program);
      }
      first = false;
    }
  }

  for (const check of checks) scan(check, directory, 0);
  return { files: [...files], leading: [...leading], packageScripts };
}
