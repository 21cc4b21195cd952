import { dirname, resolve } from "node:path";
import type { Environment, Project } from "@dogged/core";
import { DoggedError, installed, isDoggedError, messageOf } from "@dogged/errors";
import { configFiles, readConfigFile } from "./files.js";

/** One config file, read but not yet checked. */
export interface Layer {
  readonly value: unknown;
  /** The plugins that it names, as far as it can be read. Paths are absolute. */
  readonly plugins: readonly string[];
  /** Why it cannot be read in full. */
  readonly error?: DoggedError | undefined;
  /** An error that names the line of the setting at `path`. */
  invalid(path: readonly PropertyKey[], problem: string, cause: unknown): DoggedError;
}

async function readLayer(file: string): Promise<Layer> {
  const { LineCounter, isNode, isScalar, isSeq, parseDocument } = await installed(import("yaml"));
  const text = await readConfigFile(file).catch((error: unknown) => {
    if (!isDoggedError(error)) throw error;
    return error;
  });
  if (typeof text !== "string") return { value: {}, plugins: [], error: text, invalid: () => text };
  const lineCounter = new LineCounter();
  const document = parseDocument(text, { lineCounter, merge: true, prettyErrors: false });
  const invalidAt = (offset: number, problem: string, cause: unknown): DoggedError => {
    const { line, col } = lineCounter.linePos(offset);
    return new DoggedError("invalid-config", `${file}:${line}:${col}: ${problem}`, { hint: `Correct ${file}.`, cause });
  };
  const invalid: Layer["invalid"] = (path, problem, cause) => {
    const node = path.map((_key, at) => document.getIn(path.slice(0, at + 1), true)).findLast(isNode);
    return invalidAt(node?.range?.[0] ?? 0, problem, cause);
  };
  const located = (names: readonly unknown[]): string[] =>
    names.flatMap((name) => {
      if (typeof name !== "string" || name.trim() === "") return [];
      return name.trim().startsWith(".") ? resolve(dirname(file), name.trim()) : name.trim();
    });
  const [syntax] = document.errors;
  if (syntax) {
    // A syntax error may have swallowed the key, so the lines from there on are read by themselves.
    const [own = ""] = /^plugins:.*(\n([ \t#-].*|\r?)$)*/m.exec(text) ?? [];
    const listed = parseDocument(own).get("plugins", true);
    const names = (isSeq(listed) ? listed.items : [listed]).map((item) => isScalar(item) && item.value);
    return { value: {}, plugins: located(names), error: invalidAt(syntax.pos[0], syntax.message, syntax), invalid };
  }
  try {
    // A key with nothing after it, as when its items are commented out, is as good as absent.
    const value = document.toJS({ reviver: (_key, item) => item ?? undefined }) ?? {};
    return { value, plugins: located([value.plugins].flat()), invalid };
  } catch (cause) {
    return { value: {}, plugins: [], error: invalidAt(0, messageOf(cause), cause), invalid };
  }
}

/** The user's config, then the project's. */
export function readLayers(project: Project, env: Environment): Promise<Layer[]> {
  return Promise.all(configFiles(project, env).map(readLayer));
}
