import type { Box, Edge, Layout, Placed, Point } from "./layout.js";

const MOST_EDGES = 400;
const ARROW = 5;

export function overlaps(a: Box, b: Box): boolean {
  return a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
}

/** The edges that may cross `sight`. Of too many to read, the shortest of those that begin and end in it. */
export function edgesInSight(edges: readonly Edge[], sight: Box): readonly Edge[] {
  if (edges.length <= MOST_EDGES) return edges;
  const crossing = edges.filter(({ from, to }) => {
    const [x, width] = [Math.min(from.x, to.x), Math.abs(from.x - to.x) + to.width];
    return overlaps({ x, width, y: from.y, height: to.y - from.y }, sight);
  });
  if (crossing.length <= MOST_EDGES) return crossing;
  const length = ({ from, to }: Edge): number => Math.hypot(to.x - from.x, to.y - from.y);
  return crossing
    .filter(({ from, to }) => overlaps(from, sight) && overlaps(to, sight))
    .sort((a, b) => length(a) - length(b))
    .slice(0, MOST_EDGES);
}

/** An SVG path with an arrowhead, measured from `origin`: far from it, a browser's coordinates lose precision. */
export function edgePath({ from, to, via }: Edge, origin: Point): string {
  const at = (x: number, y: number): string => `${x - origin.x} ${y - origin.y}`;
  let last = { x: from.x + from.width / 2, y: from.y + from.height };
  let path = `M${at(last.x, last.y)}`;
  const descend = (x: number, top: number, bottom: number): void => {
    const middle = (last.y + top) / 2;
    path += `C${at(last.x, middle)} ${at(x, middle)} ${at(x, top)}L${at(x, bottom)}`;
    last = { x, y: bottom };
  };
  for (const { x, y } of via) descend(x, y - to.height / 2, y + to.height / 2);
  descend(to.x + to.width / 2, to.y - 2 * ARROW, to.y - 1);
  return `${path}m-4 -${ARROW}l4 ${ARROW}l4 -${ARROW}`;
}

/** The nearest node in a direction: sideways in the same row, or else in the next row that has one. */
export function neighbour({ nodes }: Layout, from: Placed, direction: Point): Placed | undefined {
  let best: { node: Placed; cost: number } | undefined;
  for (const node of nodes.values()) {
    const [dx, dy] = [node.x - from.x, node.y - from.y];
    if (Math.sign(dy) !== direction.y || (direction.x !== 0 && Math.sign(dx) !== direction.x)) continue;
    const cost = Math.abs(dy) * 1e6 + Math.abs(dx);
    if (!best || cost < best.cost) best = { node, cost };
  }
  return best?.node;
}
