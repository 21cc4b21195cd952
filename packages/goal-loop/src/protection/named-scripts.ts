import { posix } from "node:path";
import { packageScriptsIn } from "./manifests.js";
import { commandOf, commandsIn, optionValue, type ShellCommand } from "./shell-commands.js";

/** All paths are relative to the root. */
export interface NamedScripts {
  readonly files: string[];
  /** Those that a check runs first of all, so that nothing in the check can have generated them. */
  readonly leading: string[];
  /** Files that do not exist, and that a check would use in place of one that does. */
  readonly shadows: string[];
  readonly packageScripts: boolean;
}

/** A file's text, by its path from the root; `undefined` if there is none. */
export type ReadText = (path: string) => string | undefined;

const SHELL = /^(ba|da|z|k)?sh$/;
const INTERPRETER = /^(source|\.|node|tsx|ts-node|deno|bun|python[\d.]*|ruby|perl|php|bats|lua|Rscript)$/;
const PACKAGE_MANAGER = /^(npm|pnpm|yarn|bun|turbo|nx|lerna)$/;
/** With one of these, what follows is code, or the thing being checked. */
const NOT_RUNNING = /^(-[celmp]|--check|--eval|--print|check|lint|fmt|build)$/;
const PRELOADS = /^(-r|--require|--import|--loader)$/;
const TAKES_VALUE = /^(-[a-z]*o|-[IWX]|--env-file|--test-reporter|--test-name-pattern)$/;
/** In the order in which the program looks for them. */
const TASK_FILES: ReadonlyMap<string, readonly string[]> = new Map([
  ["make", ["GNUmakefile", "makefile", "Makefile"]],
  ["just", ["justfile", "Justfile"]],
  ["task", ["Taskfile.yml", "Taskfile.yaml"]],
  ["rake", ["rakefile", "Rakefile"]],
]);
/** Bounds scripts that call each other in ever new folders. */
const MOST_LINES = 1000;

/** The arguments that an interpreter runs as code. Those after the script are only its input. */
function scriptArguments({ program, args }: ShellCommand): string[] {
  const isShell = SHELL.test(program);
  if (!isShell && !INTERPRETER.test(program)) return [];
  const preloads: string[] = [];
  for (let at = 0; at < args.length; at++) {
    const arg = args[at] ?? "";
    if (isShell ? /^-[a-z]*[cn]/.test(arg) : NOT_RUNNING.test(arg)) break;
    if (!isShell && PRELOADS.test(arg.replace(/=.*/s, ""))) preloads.push(optionValue(args.slice(at), PRELOADS) ?? "");
    if (TAKES_VALUE.test(arg) || (!isShell && PRELOADS.test(arg))) at++;
    else if (!arg.startsWith("-") && !(/^(deno|bun)$/.test(program) && /^(run|test)$/.test(arg))) {
      const runsAll = program === "bats" || args.slice(0, at).some((word) => /^(--)?test$/.test(word));
      return [...preloads, ...(runsAll ? args.slice(at) : [arg])];
    }
  }
  return preloads;
}

class ScriptFinder {
  readonly files = new Set<string>();
  readonly leading = new Set<string>();
  readonly shadows = new Set<string>();
  packageScripts = false;
  private readonly scanned = new Set<string>();
  private readonly root: string;
  private readonly read: ReadText;

  constructor(root: string, read: ReadText) {
    this.root = root;
    this.read = read;
  }

  /** `leads`: nothing runs before this line. */
  scan(line: string, directory: string, leads: boolean): void {
    const key = JSON.stringify([line, directory, leads]);
    if (this.scanned.has(key) || this.scanned.size >= MOST_LINES) return;
    this.scanned.add(key);
    let [cwd, first] = [directory, leads];
    for (const command of commandsIn(line)) {
      if (command.program === "cd") cwd = this.resolve(cwd, command.args[0]);
      else {
        this.follow(command, cwd, first);
        first = false;
      }
    }
  }

  private follow(command: ShellCommand, cwd: string, first: boolean): void {
    const { path, program, args } = command;
    const isShell = SHELL.test(program);
    for (const word of [...(path.includes("/") ? [path] : []), ...scriptArguments(command)]) {
      const script = this.resolve(cwd, word);
      const text = this.name(script, first) ?? (program === "node" ? this.name(`${script}.js`, first) : undefined);
      // A shell script's other programs may be the very thing that it tests, so only its package scripts count.
      const isShellScript = text !== undefined && (isShell || /^#!.*sh\b/.test(text));
      if (isShellScript && /\b(npm|pnpm|yarn|bun)\b/.test(text)) this.packageScripts = true;
    }
    if (isShell) this.scan(optionValue(args, /^-[a-z]*c$/) ?? "", cwd, first);
    if (TASK_FILES.has(program)) this.followTasks(command, cwd, first);
    if (PACKAGE_MANAGER.test(program) || (program === "node" && args.includes("--run"))) this.followPackage(args, cwd);
  }

  private followTasks({ program, args }: ShellCommand, cwd: string, first: boolean): void {
    const folder = this.resolve(cwd, optionValue(args, /^(-C|--directory)$/));
    const given = optionValue(args, /^(-f|--file|--justfile|--taskfile)$/);
    const candidates = (given ? [given] : (TASK_FILES.get(program) ?? [])).map((file) => this.resolve(folder, file));
    this.name(this.firstOf(candidates), first);
  }

  private followPackage(args: readonly string[], cwd: string): void {
    this.packageScripts = true;
    const segments = this.resolve(cwd, optionValue(args, /^(-C|--prefix|--dir|--cwd)$/)).split("/");
    const nearestFirst = segments.map((_, up) =>
      posix.join(...segments.slice(0, segments.length - up), "package.json"),
    );
    const manifest = this.firstOf([...new Set([...nearestFirst, "package.json"])]);
    const scripts = packageScriptsIn(this.text(manifest) ?? "");
    for (const name of args.map((word) => (word === "t" ? "test" : word))) {
      for (const script of [`pre${name}`, name, `post${name}`]) {
        this.scan(scripts.get(script) ?? "", posix.dirname(manifest ?? "."), false);
      }
    }
    // As in `pnpm exec tsx check.ts`.
    const inner = commandOf(args);
    if (inner && !scripts.has(inner.path)) this.follow(inner, cwd, false);
  }

  /** The first that exists. Those before it would shadow it. */
  private firstOf(candidates: readonly string[]): string | undefined {
    const at = candidates.findIndex((path) => this.text(path) !== undefined);
    for (const path of candidates.slice(0, Math.max(0, at))) this.shadows.add(path);
    return candidates[at];
  }

  /** Gives the script's text. A compiled program is no script. */
  private name(path: string | undefined, first: boolean): string | undefined {
    const text = this.text(path);
    if (path === undefined || text === undefined || text.includes("\0")) return undefined;
    this.files.add(path);
    if (first) this.leading.add(path);
    return text;
  }

  private text(path: string | undefined): string | undefined {
    return path === undefined || /^\.\.(\/|$)/.test(path) ? undefined : this.read(path);
  }

  private resolve(cwd: string, word: string = "."): string {
    return posix.relative(this.root, posix.resolve(this.root, cwd, word)) || ".";
  }
}

/** Finds the scripts that shell commands run, also through package scripts and `sh -c`. */
export function namedScripts(checks: readonly string[], directory: string, root: string, read: ReadText): NamedScripts {
  const finder = new ScriptFinder(root, read);
  for (const check of checks) finder.scan(check, directory, true);
  const { files, leading, shadows, packageScripts } = finder;
  return { files: [...files], leading: [...leading], shadows: [...shadows], packageScripts };
}
