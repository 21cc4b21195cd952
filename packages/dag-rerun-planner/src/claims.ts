import { pathIndex, pathSet } from "@dogged/path-set";
import { type Graph, isWriter, succeeded, type Vertex, withDescendants } from "./graph.js";
import type { Drift } from "./input.js";

/**
 * Some files, and the nodes that read and write them. Nodes that name the same pattern share an area,
 * so that many nodes and many paths under `src/**` cost their sum and not their product.
 */
export interface Area {
  /** Counts from 0, so that facts about areas can live in arrays. */
  readonly number: number;
  readonly patterns: readonly string[];
  /** By position, like `writers`. */
  readers: Vertex[];
  writers: Vertex[];
  /** The last writer that succeeded. */
  owner: Vertex | undefined;
}

/** One drifted path. */
export interface Edit {
  readonly path: string;
  readonly accepted: boolean;
  readonly areas: readonly Area[];
  readonly seenBy: ReadonlySet<Vertex>;
  /** The last node that succeeded and changed the path or lists it in `writes`. */
  readonly owner: Vertex | undefined;
}

/** What a node reads: what it declares, what its ancestors write, or any file. */
export type Reading = "declared" | "inherited" | "everything";

export interface Claims {
  readonly areas: readonly Area[];
  readonly edits: readonly Edit[];
  readingOf(vertex: Vertex): Reading;
}

const NOBODY: ReadonlySet<Vertex> = new Set();

/** Most areas have one reader or writer, and a first `push` would reserve room for 17. */
function append(list: Vertex[], vertex: Vertex): Vertex[] {
  if (list.length === 0) return [vertex];
  list.push(vertex);
  return list;
}

function ensure<Key, Value>(map: Map<Key, Value>, key: Key, create: () => Value): Value {
  let value = map.get(key);
  if (value === undefined) {
    value = create();
    map.set(key, value);
  }
  return value;
}

function mapAreas(graph: Graph): { readonly all: readonly Area[]; at(path: string): Area[] } {
  const all: Area[] = [];
  const newArea = (patterns: readonly string[]): Area => {
    const area = { number: all.length, patterns, readers: [], writers: [], owner: undefined };
    all.push(area);
    return area;
  };
  const byPattern = new Map<string, Area>();
  const byList = new Map<string, Area>();
  const byFile = new Map<string, Area>();
  // An exclusion changes the meaning of its neighbours, so such a list stays whole.
  const areasOf = (patterns: readonly string[] = []): Area[] =>
    patterns.some((pattern) => pattern.startsWith("!"))
      ? [ensure(byList, JSON.stringify(patterns), () => newArea(patterns))]
      : patterns.map((pattern) => ensure(byPattern, pattern, () => newArea([pattern])));

  for (const vertex of graph.sorted) {
    for (const area of areasOf(vertex.node.reads)) area.readers = append(area.readers, vertex);
    const written = areasOf(vertex.node.writes);
    for (const path of vertex.record?.changed ?? []) written.push(ensure(byFile, path, () => newArea([])));
    for (const area of written) {
      area.writers = append(area.writers, vertex);
      if (succeeded(vertex)) area.owner = vertex;
    }
  }
  const index = pathIndex(all, (area) => area.patterns);
  return { all, at: (path) => index.matching(path).concat(byFile.get(path) ?? []) };
}

/** A node has seen a path only if it started after every change to it. */
function witnessesByPath(graph: Graph, drift: readonly Drift[]): Map<string, ReadonlySet<Vertex>> {
  const byList = new Map<readonly string[], ReadonlySet<Vertex>>();
  const byPath = new Map<string, ReadonlySet<Vertex>>();
  for (const { path, seenBy } of drift) {
    const now = seenBy ? ensure(byList, seenBy, () => new Set(seenBy.flatMap((id) => graph.find(id) ?? []))) : NOBODY;
    const before = byPath.get(path);
    byPath.set(path, before && now !== NOBODY ? new Set([...now].filter((vertex) => before.has(vertex))) : now);
  }
  return byPath;
}

function lastOwnerOf(areas: readonly Area[]): Vertex | undefined {
  let last: Vertex | undefined;
  for (const { owner } of areas) if (owner && (!last || owner.position > last.position)) last = owner;
  return last;
}

/** Matches the drift against what the nodes declare and changed. Throws `invalid-pattern`. */
export function findClaims(graph: Graph, drift: readonly Drift[], acceptDrift: readonly string[]): Claims {
  const accepted = pathSet(acceptDrift);
  const map = mapAreas(graph);
  const edits: Edit[] = [];
  for (const [path, seenBy] of witnessesByPath(graph, drift)) {
    const areas = map.at(path);
    edits.push({ path, accepted: accepted.has(path), areas, seenBy, owner: lastOwnerOf(areas) });
  }
  const isOrFollowsWriter = withDescendants(graph, isWriter);
  return {
    areas: map.all,
    edits,
    readingOf({ node, needs }: Vertex): Reading {
      if (node.reads) return "declared";
      return node.kind === "command" && !node.writes && needs.some(isOrFollowsWriter) ? "everything" : "inherited";
    },
  };
}
