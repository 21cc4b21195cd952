import { type Edit, type FileUse, makersOf } from "./file-use.js";
import type { Graph, Vertex } from "./graph.js";
import { sweep } from "./sweep.js";

/** Of a set of edits, those whose last writer comes first and last. */
interface Span {
  readonly first: Edit;
  readonly last: Edit;
}

function writerPosition({ lastWriter }: Edit): number {
  return lastWriter ? lastWriter.position : -1;
}

function join(a: Span | undefined, b: Span | undefined): Span | undefined {
  if (!a || !b) return a ?? b;
  const first = writerPosition(b.first) < writerPosition(a.first) ? b.first : a.first;
  const last = writerPosition(b.last) > writerPosition(a.last) ? b.last : a.last;
  return first === a.first && last === a.last ? a : { first, last };
}

/** By position: the span of the edits that each node reads. */
function spansRead(graph: Graph, fileUse: FileUse, edits: readonly Edit[]): (Span | undefined)[] {
  let everything: Span | undefined;
  const byArea = fileUse.areas.map((): Span | undefined => undefined);
  for (const edit of edits) {
    const span = { first: edit, last: edit };
    everything = join(everything, span);
    for (const { number } of edit.areas) byArea[number] = join(byArea[number], span);
  }
  const read = graph.sorted.map((): Span | undefined => undefined);
  const written = read.slice();
  for (const { number, readers, writers } of fileUse.areas) {
    const span = byArea[number];
    if (!span) continue;
    for (const { position } of readers) read[position] = join(read[position], span);
    for (const { position } of writers) written[position] = join(written[position], span);
  }
  for (const vertex of graph.sorted) {
    let inherited: Span | undefined;
    for (const need of vertex.needs) inherited = join(inherited, written[need.position]);
    written[vertex.position] = join(written[vertex.position], inherited);
    const reading = fileUse.readingOf(vertex);
    if (reading === "declared") continue;
    read[vertex.position] = reading === "inherited" ? join(read[vertex.position], inherited) : everything;
  }
  return read;
}

/** By position: a bound such that all the nodes after this one, up to the bound, are its descendants. */
function descendantRuns(graph: Graph): number[] {
  const dependants = graph.sorted.map((): number[] => []);
  for (const { needs, position } of graph.sorted) for (const need of needs) dependants[need.position]?.push(position);
  const ends = graph.sorted.map(({ position }) => position);
  for (let position = ends.length - 1; position >= 0; position--) {
    let end = position;
    for (const next of dependants[position] ?? []) if (next <= end + 1) end = Math.max(end, ends[next] ?? end);
    ends[position] = end;
  }
  return ends;
}

/**
 * The stale nodes, each with one edit that makes it so: an edit it reads and has not seen, and of which neither it
 * nor a descendant is a successful writer; or the deletion of a file that it made.
 *
 * Positions settle most nodes in linear time. A node that comes after all successful writers of an edit cannot be their ancestor,
 * and a node is spared if the last writer of every edit it reads lies in its run of descendants. The rest are swept.
 */
export function findStale(graph: Graph, fileUse: FileUse): Map<Vertex, Edit> {
  const edits = fileUse.edits.filter((edit) => !edit.accepted);
  const spans = spansRead(graph, fileUse, edits);
  let runEnds: readonly number[] | undefined;
  const stale = new Map<Vertex, Edit>();
  const unsettled: Vertex[] = [];
  for (const vertex of graph.sorted) {
    const span = spans[vertex.position];
    if (!span) continue;
    if (writerPosition(span.first) >= vertex.position) {
      runEnds ??= descendantRuns(graph);
      if (writerPosition(span.last) > (runEnds[vertex.position] as number)) unsettled.push(vertex);
    } else if (span.first.seenBy.has(vertex)) unsettled.push(vertex);
    else stale.set(vertex, span.first);
  }
  if (unsettled.length > 0)
    for (const [vertex, edit] of sweep(graph, fileUse, edits, unsettled)) stale.set(vertex, edit);
  for (const edit of edits) for (const maker of makersOf(edit)) stale.set(maker, edit);
  return stale;
}
