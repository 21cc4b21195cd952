import { readFile, stat } from "node:fs/promises";
import { DoggedError, hasCode, messageOf } from "@dogged/errors";
import { digest } from "./keys.js";

const LARGEST_INPUT = 32 * 1024 * 1024;

/** Throws `invalid-input` for anything but a readable file within the limit. */
export async function readInput(path: string): Promise<Buffer> {
  const refuse = (why: string, cause?: unknown): DoggedError =>
    new DoggedError("invalid-input", `The input ${path} ${why}.`, {
      hint: "List files in `inputs`, by paths that are absolute or relative to the workspace.",
      cause,
    });
  const unreadable = (cause: unknown): never => {
    throw refuse(hasCode(cause, "ENOENT", "ENOTDIR") ? "does not exist" : `cannot be read: ${messageOf(cause)}`, cause);
  };
  const stats = await stat(path).catch(unreadable);
  if (!stats.isFile()) throw refuse("is not a file");
  if (stats.size > LARGEST_INPUT) throw refuse(`holds ${stats.size} bytes; the limit is ${LARGEST_INPUT}`);
  return readFile(path).catch(unreadable);
}

/** The hash of each file's content, and an empty one where there is no such file. */
export async function hashInputs(paths: readonly string[]): Promise<Record<string, string>> {
  const hashes: Record<string, string> = {};
  for (const path of paths) {
    hashes[path] = await readInput(path).then(digest, (error: unknown) => {
      if (!hasCode(error, "invalid-input")) throw error;
      return "";
    });
  }
  return hashes;
}
