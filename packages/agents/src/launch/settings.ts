import { readFile, stat } from "node:fs/promises";
import { hasCode } from "@dogged/errors";
import { tryParseJson } from "@dogged/system";
import stripJsonComments from "strip-json-comments";

/** Parses an agent's settings, which may have comments and trailing commas. `undefined` if they are not JSON. */
export function parseSettings(text: string): unknown {
  return tryParseJson(stripJsonComments(text.replace(/^\uFEFF/, ""), { trailingCommas: true }));
}

/** `undefined` where there is no file that the agent could read either. A `.env` may be a folder or a pipe. */
export async function textAt(path: string): Promise<string | undefined> {
  try {
    return (await stat(path)).isFile() ? await readFile(path, "utf8") : undefined;
  } catch (error) {
    if (hasCode(error, "ENOENT", "ENOTDIR", "ELOOP", "EACCES", "EPERM")) return undefined;
    throw error;
  }
}

export const settingsAt = async (path: string): Promise<unknown> => parseSettings((await textAt(path)) ?? "{}");
