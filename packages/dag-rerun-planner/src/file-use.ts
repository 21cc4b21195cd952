import { expandPattern, type PathSet, pathIndex, pathSet } from "@dogged/path-set";
import { type Graph, isWriter, succeeded, type Vertex, withDescendants } from "./graph.js";
import { type Drift, tidy } from "./input.js";

/**
 * Some files, and the nodes that read and write them. Nodes that name the same pattern share an area,
 * so that many nodes and many paths under `src/**` cost their sum and not their product.
 */
export interface Area {
  /** Counts from 0, so that facts about areas can live in arrays. */
  readonly number: number;
  /** None for the area of one file, which has the nodes that changed it as its writers. */
  readonly patterns: readonly string[];
  /** By position, like `writers`. */
  readers: Vertex[];
  writers: Vertex[];
  /** The last writer that succeeded. */
  lastWriter: Vertex | undefined;
}

/** One drifted path. */
export interface Edit {
  readonly path: string;
  readonly accepted: boolean;
  missing: boolean;
  areas: readonly Area[];
  seenBy: ReadonlySet<Vertex>;
  /** The last node that succeeded and changed the path or lists it in `writes`. */
  lastWriter: Vertex | undefined;
}

/** What a node reads: what it declares, what its ancestors write, or any file. */
export type Reading = "declared" | "inherited" | "everything";

export interface FileUse {
  readonly areas: readonly Area[];
  readonly edits: readonly Edit[];
  readingOf(vertex: Vertex): Reading;
}

const NOBODY: ReadonlySet<Vertex> = new Set();
/** Shared, so never pushed to. */
const NONE: never[] = [];

/** Most areas have one reader or writer, and a first `push` would reserve room for 17. */
function append(list: Vertex[], vertex: Vertex): Vertex[] {
  if (list.length === 0) return [vertex];
  list.push(vertex);
  return list;
}

function addArea(areas: Area[], patterns: readonly string[]): Area {
  const area = { number: areas.length, patterns, readers: NONE, writers: NONE, lastWriter: undefined };
  areas.push(area);
  return area;
}

function addWriter(area: Area, writer: Vertex): void {
  area.writers = append(area.writers, writer);
  if (succeeded(writer)) area.lastWriter = writer;
}

function ensure<Key, Value>(map: Map<Key, Value>, key: Key, create: () => Value): Value {
  let value = map.get(key);
  if (value === undefined) {
    value = create();
    map.set(key, value);
  }
  return value;
}

/** Adds the areas that the nodes declare to `areas`. */
function declareAreas(graph: Graph, areas: Area[]): void {
  const byPattern = new Map<string, Area>();
  const byList = new Map<string, Area>();
  // An exclusion changes the meaning of its neighbours, so such a list stays whole.
  const areasOf = (patterns: readonly string[] = []): Area[] =>
    patterns.some((pattern) => pattern.startsWith("!"))
      ? [ensure(byList, JSON.stringify(patterns), () => addArea(areas, patterns))]
      : patterns.map((pattern) =>
          ensure(byPattern, pattern, () => addArea(areas, patterns.length === 1 ? patterns : [pattern])),
        );

  for (const vertex of graph.sorted) {
    for (const area of areasOf(vertex.node.reads)) area.readers = append(area.readers, vertex);
    if (vertex.node.alsoReads)
      for (const area of areasOf(vertex.node.alsoReads)) area.readers = append(area.readers, vertex);
    for (const area of areasOf(vertex.node.writes)) addWriter(area, vertex);
  }
}

/** One edit for each path. A node has seen a path only if it started after every change to it. */
function editsByPath(graph: Graph, drift: readonly Drift[], accepted: PathSet): Map<string, Edit> {
  const byList = new Map<readonly string[], ReadonlySet<Vertex>>();
  const edits = new Map<string, Edit>();
  for (const entry of drift) {
    const path = tidy(entry.path);
    const ids = entry.seenBy;
    const seenBy = ids ? ensure(byList, ids, () => new Set(ids.flatMap((id) => graph.find(id) ?? []))) : NOBODY;
    const { missing = false } = entry;
    const earlier = edits.get(path);
    if (earlier) {
      earlier.seenBy = new Set([...seenBy].filter((vertex) => earlier.seenBy.has(vertex)));
      earlier.missing ||= missing;
    } else edits.set(path, { path, accepted: accepted.has(path), missing, areas: NONE, seenBy, lastWriter: undefined });
  }
  return edits;
}

function lastWriterOf(areas: readonly Area[]): Vertex | undefined {
  let last: Vertex | undefined;
  for (const { lastWriter } of areas)
    if (lastWriter && (!last || lastWriter.position > last.position)) last = lastWriter;
  return last;
}

/** Matches the drift against what the nodes declare and changed. Throws `invalid-pattern`. */
export function findFileUse(graph: Graph, drift: readonly Drift[], acceptDrift: readonly string[]): FileUse {
  const edits = editsByPath(graph, drift, pathSet(acceptDrift));
  const areas: Area[] = [];
  declareAreas(graph, areas);
  const index = pathIndex(areas, (area) => area.patterns);
  for (const vertex of graph.sorted) {
    for (const path of vertex.record?.changed ?? []) {
      const edit = edits.get(tidy(path));
      if (!edit) continue;
      if (edit.areas === NONE) edit.areas = [addArea(areas, NONE)];
      for (const file of edit.areas) addWriter(file, vertex);
    }
  }
  for (const edit of edits.values()) {
    edit.areas = index.matching(edit.path).concat(edit.areas);
    edit.lastWriter = lastWriterOf(edit.areas);
  }
  const isOrFollowsWriter = withDescendants(graph, isWriter);
  return {
    areas,
    edits: [...edits.values()],
    readingOf({ node, needs }: Vertex): Reading {
      if (node.reads) return "declared";
      return node.kind === "command" && !node.writes && needs.some(isOrFollowsWriter) ? "everything" : "inherited";
    },
  };
}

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
