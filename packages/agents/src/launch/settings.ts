import { readFile, stat } from "node:fs/promises";
import { dirname } from "node:path";
import { ignoring, tryParseJson } from "@dogged/system";
import stripJsonComments from "strip-json-comments";

/** Parses an agent's settings, which may have comments and trailing commas. `undefined` if they are not JSON. */
export function parseSettings(text: string): unknown {
  return tryParseJson(stripJsonComments(text.replace(/^\uFEFF/, ""), { trailingCommas: true }));
}

/** `undefined` where there is no file that the agent could read either. A `.env` may be a folder or a pipe. */
export function textAt(path: string): Promise<string | undefined> {
  const reading = stat(path).then((entry) => (entry.isFile() ? readFile(path, "utf8") : undefined));
  return reading.catch(ignoring("ENOENT", "ENOTDIR", "ELOOP", "EACCES", "EPERM"));
}

export const settingsAt = async (path: string): Promise<unknown> => parseSettings((await textAt(path)) ?? "{}");

/** A folder and those above it, nearest first, in which an agent's program looks for a project's settings. */
export const foldersUpFrom = (path: string): string[] =>
  dirname(path) === path ? [path] : [path, ...foldersUpFrom(dirname(path))];
