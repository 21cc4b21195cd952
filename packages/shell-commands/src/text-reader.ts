import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { hasCode } from "@dogged/errors";

/** A file's text, by its path from the root; `undefined` if there is none. */
export type ReadText = (path: string) => string | undefined;

const LARGEST_SCRIPT = 4 * 1024 * 1024;

function readText(path: string): string | undefined {
  try {
    const stats = statSync(path);
    return stats.isFile() && stats.size <= LARGEST_SCRIPT ? readFileSync(path, "utf8") : undefined;
  } catch (error) {
    // Any word of a command is tried as a path.
    if (hasCode(error, "ENOENT", "ENOTDIR", "ENAMETOOLONG", "EACCES", "ELOOP", "ERR_INVALID_ARG_VALUE"))
      return undefined;
    throw error;
  }
}

/** Reads each file once, so make a new one when the files may have changed. */
export function textReader(root: string): ReadText {
  const texts = new Map<string, string | undefined>();
  return (path) => {
    if (!texts.has(path)) texts.set(path, readText(join(root, path)));
    return texts.get(path);
  };
}
