import { existsSync } from "node:fs";
import { join } from "node:path";
import { pathSet } from "@dogged/path-set";
import { allNodes, type Graph } from "../graph.js";

const MOST_WARNINGS = 10;

/** Warnings for `reads` below a place that neither exists nor is in any node's `writes`: most are misspelt. */
export function emptyReads(graph: Graph, root: string): string[] {
  const readers = new Map<string, string>();
  const writes = new Set<string>();
  for (const node of allNodes(graph)) {
    for (const pattern of node.reads ?? []) if (!/^!|\{\{/.test(pattern)) readers.set(pattern, node.id);
    for (const pattern of node.writes ?? []) if (!/^!|\{\{/.test(pattern)) writes.add(pattern);
  }
  const written = pathSet([...writes]);
  const isEmpty = (base: string): boolean =>
    !written.has(base) && !written.mayContain(base) && !existsSync(join(root, base));
  const empty = [...readers].filter(([pattern]) => pathSet([pattern]).bases.every(isEmpty));
  return empty.slice(0, MOST_WARNINGS).map(([pattern, id]) => `${id} reads ${pattern}, which matches no file.`);
}
