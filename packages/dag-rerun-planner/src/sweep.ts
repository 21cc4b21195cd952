import type { Area, Edit, FileUse } from "./file-use.js";
import { type Graph, succeeded, type Vertex } from "./graph.js";

const EDITS_PER_WORD = 32;

/** For each node, by position, one bit per edit of a batch. */
type Masks = Readonly<Record<"declared" | "written" | "inherited" | "spared" | "seen", Int32Array>>;

function at(array: Int32Array, index: number): number {
  return array[index] as number;
}

function mark(array: Int32Array, index: number, bits: number): void {
  array[index] = at(array, index) | bits;
}

function markDirectUse(masks: Masks, batch: readonly Edit[]): void {
  const byArea = new Map<Area, number>();
  const byWitnesses = new Map<ReadonlySet<Vertex>, number>();
  for (const [bit, { areas, seenBy }] of batch.entries()) {
    for (const area of areas) byArea.set(area, (byArea.get(area) ?? 0) | (1 << bit));
    byWitnesses.set(seenBy, (byWitnesses.get(seenBy) ?? 0) | (1 << bit));
  }
  for (const [{ readers, writers }, bits] of byArea) {
    for (const reader of readers) mark(masks.declared, reader.position, bits);
    for (const writer of writers) {
      mark(masks.written, writer.position, bits);
      if (succeeded(writer)) mark(masks.spared, writer.position, bits);
    }
  }
  for (const [witnesses, bits] of byWitnesses) for (const { position } of witnesses) mark(masks.seen, position, bits);
}

/** `edges` holds pairs of a need and its dependant, in the order of the dependants. */
function spread({ written, inherited, spared }: Masks, edges: Int32Array): void {
  for (let edge = 0; edge < edges.length; edge += 2) {
    const need = at(edges, edge);
    mark(inherited, at(edges, edge + 1), at(inherited, need) | at(written, need));
  }
  for (let edge = edges.length - 2; edge >= 0; edge -= 2)
    mark(spared, at(edges, edge), at(spared, at(edges, edge + 1)));
}

/** Finds the stale among `candidates` on any graph, with one pass down and one pass up for every 32 edits. */
export function sweep(
  graph: Graph,
  fileUse: FileUse,
  edits: readonly Edit[],
  candidates: readonly Vertex[],
): Map<Vertex, Edit> {
  const edges = Int32Array.from(
    graph.sorted.flatMap(({ needs, position }) => needs.flatMap((need) => [need.position, position])),
  );
  const words = (): Int32Array => new Int32Array(graph.sorted.length);
  const masks: Masks = { declared: words(), written: words(), inherited: words(), spared: words(), seen: words() };
  const sources = { declared: masks.declared, inherited: masks.inherited, everything: words().fill(-1) };
  const readers = candidates.map((vertex) => ({ vertex, reads: sources[fileUse.readingOf(vertex)] }));
  const stale = new Map<Vertex, Edit>();

  for (let start = 0; start < edits.length && stale.size < candidates.length; start += EDITS_PER_WORD) {
    const batch = edits.slice(start, start + EDITS_PER_WORD);
    const inBatch = -1 >>> (EDITS_PER_WORD - batch.length);
    for (const mask of Object.values(masks)) mask.fill(0);
    markDirectUse(masks, batch);
    spread(masks, edges);
    for (const { vertex, reads } of readers) {
      const { position } = vertex;
      const read = at(reads, position) | at(masks.declared, position);
      const bits = inBatch & read & ~at(masks.spared, position) & ~at(masks.seen, position);
      if (bits !== 0 && !stale.has(vertex)) stale.set(vertex, batch[31 - Math.clz32(bits & -bits)] as Edit);
    }
  }
  return stale;
}
