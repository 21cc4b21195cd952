import { statSync } from "node:fs";
import { join, posix } from "node:path";
import { hasCode, installed } from "@dogged/errors";
import { type PathSet, pathSet } from "@dogged/path-set";
import { allNodes, type Graph } from "../graph.js";

const MOST_WARNINGS = 10;
/** A warning is not worth a long wait: past so many entries in all, a pattern is taken to match. */
const MOST_ENTRIES = 20_000;

function kindAt(path: string): "folder" | "file" | undefined {
  try {
    return statSync(path).isDirectory() ? "folder" : "file";
  } catch (error) {
    if (hasCode(error, "ENOENT", "ENOTDIR")) return undefined;
    if (hasCode(error, "EACCES", "ELOOP")) return "file";
    throw error;
  }
}

/** Gives a function that says whether a pattern matches anything at or below its base, ignored files included. */
function searcher(root: string): (pattern: PathSet, base: string) => Promise<boolean> {
  let entries = 0;
  return async (pattern, base) => {
    const cwd = join(root, base);
    const kind = kindAt(cwd);
    if (kind !== "folder" || entries > MOST_ENTRIES || (base !== "" && pattern.has(base))) return kind !== undefined;
    const { default: glob } = await installed(import("fast-glob"));
    const options = { cwd, dot: true, onlyFiles: false, followSymbolicLinks: false, suppressErrors: true };
    // It only lists. What a pattern means is for path-set to say.
    for await (const entry of glob.stream("**", { ...options, ignore: ["**/.git/**"] })) {
      if (++entries > MOST_ENTRIES || pattern.has(posix.join(base, String(entry)))) return true;
    }
    return false;
  };
}

/** Warnings for `reads` that match no file, and lie where no node writes: most are misspelt. */
export async function emptyReads(graph: Graph, root: string): Promise<string[]> {
  const readers = new Map<string, string>();
  const writes = new Set<string>();
  for (const node of allNodes(graph)) {
    // `**` is everything, so it cannot be misspelt.
    for (const pattern of node.reads ?? []) if (!/^!|^\*\*$|\{\{/.test(pattern)) readers.set(pattern, node.id);
    for (const pattern of node.writes ?? []) if (!/^!|\{\{/.test(pattern)) writes.add(pattern);
  }
  const written = pathSet([...writes]);
  const mayBeWritten = (base: string): boolean =>
    base === "" ? writes.size > 0 : written.has(base) || written.mayContain(base);
  const matches = searcher(root);
  const warnings: string[] = [];
  for (const [text, id] of readers) {
    const pattern = pathSet([text]);
    const [base = ""] = pattern.bases;
    if (mayBeWritten(base) || (await matches(pattern, base))) continue;
    if (warnings.push(`${id} reads ${text}, which matches no file.`) === MOST_WARNINGS) break;
  }
  return warnings;
}
