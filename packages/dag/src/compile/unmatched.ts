import { unmatchedWarnings } from "@dogged/core";
import { pathSet } from "@dogged/path-set";
import { allNodes, type Graph } from "../graph.js";
import type { Compilation } from "./context.js";

/** Warnings for `reads` and `protect` patterns that match no file, and lie where no node says that it writes. */
export function unmatchedIn(graph: Graph, { root, host, protects }: Compilation): string[] {
  const uses = new Map<string, string>();
  const writes = new Set<string>();
  for (const node of allNodes(graph)) {
    for (const pattern of node.reads ?? []) if (!pattern.includes("{{")) uses.set(pattern, `${node.id} reads`);
    // A template may stand for anything in its folder.
    for (const pattern of node.writes ?? [])
      if (!pattern.startsWith("!")) writes.add(pattern.includes("{{") ? pattern.replace(/[^/{]*\{.*/s, "**") : pattern);
  }
  // The config's own are warned of for every kind of run.
  for (const [pattern, id] of protects)
    if (!host.defaults.protect?.includes(pattern)) uses.set(pattern, `${id} protects`);
  const written = pathSet([...writes]);
  const mayBeWritten = (base: string): boolean => written.has(base) || written.mayContain(base);
  return unmatchedWarnings(
    root,
    [...uses].filter(([pattern]) => !pathSet([pattern]).bases.some(mayBeWritten)),
  );
}
