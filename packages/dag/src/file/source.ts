import { readdirSync, statSync } from "node:fs";
import { basename, dirname, extname, join, resolve } from "node:path";
import { pathWithin, readTextFile } from "@dogged/core";
import { DoggedError, installed } from "@dogged/errors";
import { ifPresent, tryParseJson } from "@dogged/system";
import { SHIPPED_WORKFLOWS } from "../workflows/shipped.js";
import { MAX_DEPTH, MAX_FILE_BYTES, MAX_NODES, TOO_MANY_NODES } from "./limits.js";
import { advice, InvalidWorkflowError, quote } from "./problem.js";
import type { YamlFile } from "./yaml.js";

const EXTENSIONS = [".yaml", ".yml", ".json", ".ts", ".mts", ".cts", ".js", ".mjs", ".cjs"];

export interface WorkflowSource {
  /** An absolute path, or the name of a shipped workflow. */
  readonly file: string;
  /** What messages call it. */
  readonly shown: string;
  readonly name: string;
  /** Where the files that it names are looked for. */
  readonly directory: string;
  readonly text: string;
}

export const isScriptFile = (file: string): boolean => /\.[cm]?[tj]s$/i.test(file);

export const workflowsDirectory = (root: string): string => join(root, ".dogged", "workflows");

function projectWorkflows(root: string): string[] {
  const files = ifPresent(() => readdirSync(workflowsDirectory(root))) ?? [];
  return EXTENSIONS.flatMap((extension) => files.filter((file) => extname(file) === extension));
}

const stemOf = (file: string): string => basename(file, extname(file));

/**
 * An absolute path, or the name of a shipped workflow. A plain name is looked up in `.dogged/workflows`, then among
 * the shipped workflows; anything else is a path from `directory`.
 */
export function findWorkflow(fileOrName: string, root: string, directory: string = root): string {
  const path = resolve(directory, fileOrName);
  if (!/^[\w-]+$/.test(fileOrName)) return path;
  const own = projectWorkflows(root);
  const match = own.find((file) => stemOf(file) === fileOrName);
  if (match) return join(workflowsDirectory(root), match);
  if (SHIPPED_WORKFLOWS.has(fileOrName)) return fileOrName;
  if (statSync(path, { throwIfNoEntry: false })?.isFile()) return path;
  const names = new Set([...own.map(stemOf), ...SHIPPED_WORKFLOWS.keys()]);
  throw new DoggedError("unknown-workflow", `There is no workflow ${quote(fileOrName)}.${advice(fileOrName, names)}`, {
    hint: `Give the path of a file, or one of: ${[...names].join(", ")}.`,
  });
}

/** `file` is from `findWorkflow`. */
export async function readSource(file: string, root: string): Promise<WorkflowSource> {
  const shipped = SHIPPED_WORKFLOWS.get(file);
  if (shipped) return { file, shown: file, name: file, directory: workflowsDirectory(root), text: shipped };
  const text = await readTextFile(file, { maxBytes: MAX_FILE_BYTES });
  return { file, shown: pathWithin(root, file) || file, name: stemOf(file), directory: dirname(file), text };
}

/** The line of the node that is one too many, in a block mapping. Parsing so large a file would take long. */
function lineOfExcess(text: string): number | undefined {
  const start = text.length > MAX_NODES ? /^nodes:.*\n(?:[ \t]*(?:#.*)?\n){0,1000}( +)/m.exec(text) : null;
  if (!start) return undefined;
  const entry = new RegExp(`^(?:${start[1]}[\\w"']|(\\w))`, "gm");
  entry.lastIndex = start.index + 1;
  for (let count = 0, match = entry.exec(text); match && !match[1]; match = entry.exec(text)) {
    if (++count > MAX_NODES) return text.slice(0, match.index).split("\n").length;
  }
  return undefined;
}

function countKeys(value: unknown, depth: number): number {
  if (typeof value !== "object" || value === null) return 0;
  if (depth > MAX_DEPTH) return Number.NaN;
  const children = Object.values(value);
  return children.reduce<number>(
    (sum, child) => sum + countKeys(child, depth + 1),
    Array.isArray(value) ? 0 : children.length,
  );
}

/** `undefined` for whatever the YAML parser should read, or explain: `JSON.parse` hides a repeated key. */
function parseJson(text: string): unknown {
  const value = /^\s*\{/.test(text) ? tryParseJson(text) : undefined;
  if (value === undefined) return undefined;
  let colons = 0;
  for (let at = 0, quoted = false; at < text.length; at++) {
    if (text[at] === "\\") at++;
    else if (text[at] === '"') quoted = !quoted;
    else if (text[at] === ":" && !quoted) colons++;
  }
  return colons === countKeys(value, 0) ? value : undefined;
}

export async function parseAsYaml({ text, shown }: WorkflowSource): Promise<YamlFile> {
  return (await installed(import("./yaml.js"))).parseYaml(text, shown);
}

/** Keeps no positions: a file with a problem is parsed again for them. */
export async function parseSource(source: WorkflowSource): Promise<unknown> {
  const line = lineOfExcess(source.text);
  if (line) throw new InvalidWorkflowError([{ file: source.shown, line, column: 1, message: TOO_MANY_NODES }]);
  return parseJson(source.text) ?? (await parseAsYaml(source)).value;
}
