import { createHash } from "node:crypto";
import { mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join, resolve } from "node:path";
import { hasCode } from "@dogged/errors";
import { hookSettings } from "./hooks/nesting.js";
import { NODE_PRELOAD } from "./hooks/node-preload.js";
import { nodeRunners } from "./hooks/node-runners.js";
import { pythonRunners, SITE_CUSTOMIZE } from "./hooks/python.js";

type Environment = Readonly<Record<string, string | undefined>>;

export interface CaptureOptions {
  /** Private, outside the project, and new for each run. */
  readonly directory: string;
  /** The environment that the command would have had. */
  readonly env: Environment;
}

/**
 * Writes the hooks into `directory`, and gives the variables to add to the command's environment. It may be repeated,
 * even while the command runs.
 */
export function prepareCapture({ directory, env }: CaptureOptions): Record<string, string> {
  const folder = resolve(directory);
  // Each capture has its own marker, so a test of the project can make a capture of its own.
  const marker = `DOGGED_IN_TESTS_${createHash("sha256").update(folder).digest("hex").slice(0, 8).toUpperCase()}`;
  const settings = hookSettings(marker);
  const preload = join(folder, "node-preload.cjs");
  const python = join(folder, "python");
  mkdirSync(python, { recursive: true, mode: 0o700 });
  replaceFile(preload, NODE_PRELOAD);
  replaceFile(join(folder, "node-runners.cjs"), nodeRunners(settings));
  replaceFile(join(python, "sitecustomize.py"), SITE_CUSTOMIZE);
  replaceFile(join(python, "runners.txt"), pythonRunners(settings));
  return {
    NODE_OPTIONS: joined(" ", `--require "${preload.replace(/["\\]/g, "\\$&")}"`, env.NODE_OPTIONS),
    ...(python.includes(delimiter) ? {} : { PYTHONPATH: joined(delimiter, python, env.PYTHONPATH) }),
    // Unlike `-v`, this spelling means nothing to `go build` and `go vet`.
    GOFLAGS: joined(" ", "-test.v=true", env.GOFLAGS || savedGoFlags(env)),
  };
}

function joined(separator: string, ...parts: (string | undefined)[]): string {
  return parts.filter(Boolean).join(separator);
}

/** A process that is starting never reads half a file. */
function replaceFile(path: string, text: string, mode = 0o600): void {
  const temporary = join(dirname(path), `.${process.pid}.tmp`);
  writeFileSync(temporary, text, { mode });
  renameSync(temporary, path);
}

/** What `go env -w GOFLAGS=…` stored, which the variable would hide. */
function savedGoFlags(env: Environment): string | undefined {
  const home = env.HOME ?? "/";
  const config =
    process.platform === "darwin"
      ? join(home, "Library/Application Support")
      : env.XDG_CONFIG_HOME || join(home, ".config");
  if (env.GOENV === "off") return undefined;
  try {
    return /^GOFLAGS=(.*)$/m.exec(readFileSync(env.GOENV || join(config, "go/env"), "utf8"))?.[1];
  } catch (error) {
    if (hasCode(error, "ENOENT", "ENOTDIR", "EACCES", "EISDIR")) return undefined;
    throw error;
  }
}
