import { basename, sep } from "node:path";
import { readTextFile } from "@dogged/core";
import { DoggedError, installed, messageOf } from "@dogged/errors";
import type { Jiti, TransformOptions, TransformResult } from "jiti";
import type { Script } from "../types.js";

const LARGEST_SCRIPT = 4 * 1024 * 1024;

/** The text of the script and of the local modules that it imports, by path. */
export type Sources = Map<string, string>;

function syntaxError(file: string, { error }: TransformResult): DoggedError {
  // The compiler puts a folder before its message, and a position after it.
  const problem = /^(?:\/[^:\n]*: )?(.*?)(?: \(\d+:\d+\))?$/m.exec(messageOf(error))?.[1];
  return new DoggedError("invalid-script", `${basename(file)}:${error.loc?.line ?? 1}: ${problem}`, {
    hint: `Mend ${file}.`,
    cause: error,
  });
}

async function createLoader(file: string, sources: Sources): Promise<Jiti> {
  // The static entry names its transformer in an import, so a bundler finds it.
  const [{ createJiti }, { default: own }] = await Promise.all([
    installed(import("jiti/static")),
    installed(import("./own-zod.cjs")),
  ]);
  // No cache on disk: the default one is in a folder that other users can write to.
  const options = { fsCache: false, moduleCache: false, tryNative: false, sourceMaps: false, debug: false };
  const compile = createJiti(file, options).options.transform;
  const transform = (request: TransformOptions): TransformResult => {
    const { filename = file, source } = request;
    if (filename === file || !filename.includes(`${sep}node_modules${sep}`)) sources.set(filename, source);
    const result = compile?.(request) ?? { code: source };
    if (result.error) throw syntaxError(filename, result);
    return result;
  };
  const { zod } = own as { zod: object };
  const virtualModules = { zod, "zod/v4": zod, "@dogged/script": {} };
  return createJiti(file, { ...options, transform, virtualModules });
}

const readSource = (file: string): Promise<string> => readTextFile(file, { maxBytes: LARGEST_SCRIPT });

function noDefaultExport(file: string): DoggedError {
  const hint = "A script looks like this: export default async function (ctx) { … }";
  return new DoggedError("invalid-script", `${basename(file)} does not export a function as its default.`, { hint });
}

/** Throws unless the file parses and has a default export. None of it is run. */
export async function checkScript(file: string): Promise<void> {
  const source = await readSource(file);
  const jiti = await createLoader(file, new Map());
  const code = jiti.transform({ source, filename: file, ts: /\.[cm]?ts$/.test(file), async: true });
  if (!/exports\.default\b|exports, "default"|module\.exports\b/.test(code)) throw noDefaultExport(file);
}

/** Runs the file's top level, as it is on disk now. `sources` is filled even if that throws. */
export async function loadScript(file: string, sources: Sources): Promise<Script> {
  const source = await readSource(file);
  const jiti = await createLoader(file, sources);
  const exported = await jiti.evalModule(source, { filename: file, async: true, forceTranspile: true });
  const script = (exported as { default?: unknown } | undefined)?.default ?? exported;
  if (typeof script !== "function") throw noDefaultExport(file);
  return script as Script;
}

/** The innermost `file:line` of a stack that lies in one of `files`. */
export function locate(stack: string | undefined, files: Iterable<string>): string | undefined {
  const paths = [...files];
  for (const frame of (stack ?? "").split("\n").filter((line) => /^\s+at /.test(line))) {
    const file = paths.find((path) => frame.includes(`${path}:`));
    if (file) return `${basename(file)}:${Number.parseInt(frame.slice(frame.indexOf(file) + file.length + 1), 10)}`;
  }
  return undefined;
}
