import { expandPattern } from "@dogged/path-set";
import type { Edit } from "./file-use.js";
import { succeeded, type Vertex } from "./graph.js";

/**
 * The finished nodes that have to run again to bring a deleted file back: those that changed it. If none did, it may
 * have been written as it already was, by a command that lists it in `writes` or by any node that names it there.
 */
export function makersOf({ path, areas, missing, accepted, seenBy }: Edit): Vertex[] {
  if (!missing || accepted) return [];
  const changers = areas.find(({ patterns }) => patterns.length === 0)?.writers;
  const declarers = (): Vertex[] =>
    areas.flatMap(({ patterns, writers }) =>
      patterns.flatMap(expandPattern).includes(path) ? writers : writers.filter(({ node }) => node.kind === "command"),
    );
  return (changers ?? declarers()).filter((vertex) => succeeded(vertex) && !seenBy.has(vertex));
}
