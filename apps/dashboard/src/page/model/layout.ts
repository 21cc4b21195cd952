import { layout as dagreLayout, Graph } from "@dagrejs/dagre";
import type { GraphEntry } from "@dogged/sdk";

export interface Point {
  readonly x: number;
  readonly y: number;
}

export interface Box extends Point {
  readonly width: number;
  readonly height: number;
}

export type Placed = GraphEntry & Box;

export interface Edge {
  readonly from: Placed;
  readonly to: Placed;
  /** Where it passes the rows in between. */
  readonly via: readonly Point[];
}

export interface Layout {
  readonly nodes: ReadonlyMap<string, Placed>;
  readonly edges: readonly Edge[];
  readonly width: number;
  readonly height: number;
}

const SIZE = { width: 184, height: 52 };
const GAP = { x: 24, y: 38 };
const MARGIN = 28;
/** Nodes, plus the rows that edges cross. Above it, dagre would hold up the page. */
const MOST_FOR_DAGRE = 400;
const WIDEST_FOR_DAGRE = 16;

/** The nodes by the length of the longest path to them. */
function ranksOf(entries: readonly GraphEntry[]): GraphEntry[][] {
  const waiting = new Map(entries.map(({ id, needs }) => [id, needs.length]));
  const dependents = new Map<string, GraphEntry[]>(entries.map(({ id }) => [id, []]));
  for (const entry of entries) for (const need of entry.needs) dependents.get(need)?.push(entry);
  const isFreed = ({ id }: GraphEntry): boolean => waiting.set(id, (waiting.get(id) ?? 0) - 1).get(id) === 0;
  const ranks: GraphEntry[][] = [];
  for (let rank = entries.filter(({ needs }) => needs.length === 0); rank.length > 0; ) {
    ranks.push(rank);
    rank = rank.flatMap(({ id }) => dependents.get(id)?.filter(isFreed) ?? []);
  }
  return ranks;
}

function suitsDagre(ranks: readonly GraphEntry[][]): boolean {
  const depths = new Map(ranks.flatMap((rank, depth) => rank.map(({ id }) => [id, depth] as const)));
  let work = depths.size;
  for (const [depth, rank] of ranks.entries()) {
    for (const { needs } of rank) for (const need of needs) work += depth - (depths.get(need) ?? 0);
  }
  return work <= MOST_FOR_DAGRE && ranks.every((rank) => rank.length <= WIDEST_FOR_DAGRE);
}

function edgesOf(nodes: Layout["nodes"], via: (from: string, to: string) => readonly Point[]): Edge[] {
  return [...nodes.values()].flatMap((to) =>
    to.needs.flatMap((need) => {
      const from = nodes.get(need);
      return from ? [{ from, to, via: via(need, to.id) }] : [];
    }),
  );
}

function withDagre(entries: readonly GraphEntry[]): Layout {
  // Dagre keeps nodes in plain objects, where a name such as `constructor` is taken.
  const key = (id: string): string => `node ${id}`;
  const graph = new Graph().setGraph({ nodesep: GAP.x, ranksep: GAP.y, marginx: MARGIN, marginy: MARGIN });
  for (const { id } of entries) graph.setNode(key(id), { ...SIZE });
  for (const { id, needs } of entries) for (const need of needs) graph.setEdge(key(need), key(id), {});
  dagreLayout(graph);
  const place = (entry: GraphEntry): [string, Placed] => {
    const { x, y } = graph.node(key(entry.id));
    return [entry.id, { ...entry, ...SIZE, x: x - SIZE.width / 2, y: y - SIZE.height / 2 }];
  };
  const nodes = new Map(entries.map(place));
  // Its points alternate between the gaps and the rows.
  const inRows = (points: Point[]): Point[] => points.slice(1, -1).filter((_, index) => index % 2 === 1);
  const edges = edgesOf(nodes, (from, to) => inRows(graph.edge(key(from), key(to)).points));
  return { nodes, edges, width: graph.graph().width, height: graph.graph().height };
}

/** Each rank in centred rows. A wide one is wrapped into a block about as high as it is wide. */
function inRows(ranks: readonly GraphEntry[][]): Layout {
  const widest = ranks.reduce((most, rank) => Math.max(most, rank.length), 1);
  const columns = Math.min(widest, Math.max(WIDEST_FOR_DAGRE / 2, Math.ceil(Math.sqrt(widest / 2))));
  const nodes = new Map<string, Placed>();
  let y = MARGIN;
  for (const rank of ranks) {
    const indent = Math.max(0, columns - rank.length) / 2;
    for (const [index, entry] of rank.entries()) {
      if (index > 0 && index % columns === 0) y += SIZE.height + GAP.y / 2;
      nodes.set(entry.id, { ...entry, ...SIZE, x: MARGIN + (indent + (index % columns)) * (SIZE.width + GAP.x), y });
    }
    y += SIZE.height + GAP.y;
  }
  const width = 2 * MARGIN + columns * (SIZE.width + GAP.x) - GAP.x;
  return { nodes, edges: edgesOf(nodes, () => []), width, height: y - GAP.y + MARGIN };
}

/** Top to bottom: a node stands below all that it needs. */
export function layOut(entries: readonly GraphEntry[]): Layout {
  const ranks = ranksOf(entries);
  return entries.length > 0 && suitsDagre(ranks) ? withDagre(entries) : inRows(ranks);
}
