import { createHash } from "node:crypto";
import { existsSync, mkdirSync, renameSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join, resolve } from "node:path";
import { hookSettings } from "./hooks/nesting.js";
import { NODE_PRELOAD } from "./hooks/node-preload.js";
import { nodeRunners } from "./hooks/node-runners.js";
import { SITE_CUSTOMIZE } from "./hooks/python-preload.js";
import { pythonRunners } from "./hooks/python-runners.js";
import { type HookVariable, reachableText, wrapperScript } from "./hooks/wrappers.js";
import { textOf } from "./project.js";

type Environment = Readonly<Record<string, string | undefined>>;

export interface CaptureOptions {
  /** Private, outside the project, and new for each run. */
  readonly directory: string;
  /** The environment that the command would have had. */
  readonly env: Environment;
  /** With both, the hooks also hold where the command or its scripts set NODE_OPTIONS, PYTHONPATH or GOFLAGS anew. */
  readonly command?: string;
  readonly cwd?: string;
}

/** A hook that is written only once, so its time tells when the capture began by the clock of files. */
export const PRELOAD_FILE: string = "node-preload.cjs";

/** A task that is replayed from a cache runs no tests, and they would seem to be gone. */
const NO_TASK_CACHES = { TURBO_FORCE: "true", NX_SKIP_NX_CACHE: "true" };

/**
 * Writes the hooks into `directory`, and gives the variables to add to the command's environment. It may be repeated,
 * even while the command runs.
 */
export function prepareCapture({ directory, env, command, cwd }: CaptureOptions): Record<string, string> {
  const folder = resolve(directory);
  writeHooks(folder);
  const scripts = command === undefined || cwd === undefined ? "" : reachableText(command, cwd);
  const added: Record<string, string> = {};
  for (const variable of hookVariables(folder, env)) {
    const { name, addition, separator, otherwise } = variable;
    const value = env[name] || otherwise;
    // A script that gives the variable a default must still find it unset.
    const hasDefault = !env[name] && new RegExp(String.raw`\b${name}(\s{0,9}\?=|:[-=][^}])`).test(scripts);
    if (!hasDefault) added[name] = value ? `${addition}${separator}${value}` : addition;
    if (scripts.includes(name)) Object.assign(added, wrapPrograms(join(folder, "bin"), variable, env.PATH));
  }
  for (const [name, value] of Object.entries(NO_TASK_CACHES)) if (env[name] === undefined) added[name] = value;
  return added;
}

function writeHooks(folder: string): void {
  // Each capture has its own marker, so a test of the project can make a capture of its own.
  const marker = `DOGGED_IN_TESTS_${createHash("sha256").update(folder).digest("hex").slice(0, 8).toUpperCase()}`;
  const settings = hookSettings(marker);
  writeOnce(join(folder, "node-runners.cjs"), nodeRunners(settings));
  writeOnce(join(folder, PRELOAD_FILE), NODE_PRELOAD);
  writeOnce(join(folder, "python/runners.txt"), pythonRunners(settings));
  writeOnce(join(folder, "python/sitecustomize.py"), SITE_CUSTOMIZE);
}

function hookVariables(folder: string, env: Environment): HookVariable[] {
  const preload = `--require "${join(folder, PRELOAD_FILE).replace(/["\\]/g, "\\$&")}"`;
  const python = join(folder, "python");
  const pythons = ["python", "python3", "pytest", "coverage"];
  return [
    { name: "NODE_OPTIONS", addition: preload, separator: " ", programs: ["node"] },
    // Unlike `-v`, this spelling means nothing to `go build` and `go vet`.
    { name: "GOFLAGS", addition: "-test.v=true", separator: " ", otherwise: savedGoFlags(env), programs: ["go"] },
    ...(python.includes(delimiter)
      ? []
      : [{ name: "PYTHONPATH", addition: python, separator: delimiter, programs: pythons }]),
  ];
}

function wrapPrograms(bin: string, variable: HookVariable, path = ""): Record<string, string> {
  const folders = path.split(delimiter);
  const programs = variable.programs.filter((program) => folders.some((folder) => existsSync(join(folder, program))));
  if (programs.length === 0 || bin.includes(delimiter)) return {};
  for (const program of programs) writeOnce(join(bin, program), wrapperScript(bin, program, variable), 0o700);
  return { PATH: `${bin}${delimiter}${path}` };
}

/** A process that is starting never reads half a file. */
function writeOnce(path: string, text: string, mode = 0o600): void {
  if (textOf(path)) return;
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  const temporary = `${path}.${process.pid}.tmp`;
  writeFileSync(temporary, text, { mode });
  renameSync(temporary, path);
}

/** What `go env -w GOFLAGS=…` stored, which the variable would hide. */
function savedGoFlags({ GOENV, HOME = "/", XDG_CONFIG_HOME }: Environment): string | undefined {
  if (GOENV === "off") return undefined;
  const config =
    process.platform === "darwin"
      ? join(HOME, "Library/Application Support")
      : XDG_CONFIG_HOME || join(HOME, ".config");
  return /^GOFLAGS=(.*)$/m.exec(textOf(GOENV || join(config, "go/env")) ?? "")?.[1];
}
