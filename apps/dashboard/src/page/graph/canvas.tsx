import type { NodeState } from "@dogged/sdk";
import type { VNode } from "preact";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { hrefOf } from "../live/route.js";
import { dotted, duration, words } from "../model/format.js";
import { edgePath, edgesInSight, neighbour, overlaps } from "../model/geometry.js";
import type { Box, Layout, Placed, Point } from "../model/layout.js";
import { failedShares } from "../model/nodes.js";
import type { Run } from "../model/run.js";
import { toneOf } from "../model/status.js";
import { Button } from "../parts/basics.js";
import { Icon } from "../parts/icon.js";
import { useCamera } from "./camera.js";

const DIRECTIONS: Readonly<Record<string, Point>> = {
  ArrowLeft: { x: -1, y: 0 },
  ArrowRight: { x: 1, y: 0 },
  ArrowUp: { x: 0, y: -1 },
  ArrowDown: { x: 0, y: 1 },
};
const TILE = 200;

/** `sight` grown to whole tiles, so that most scrolling draws nothing anew. */
function tilesAround({ x, y, width, height }: Box): Box {
  const [start, size] = [(at: number) => Math.floor(at / TILE) * TILE, (of: number) => Math.ceil(of / TILE + 1) * TILE];
  return { x: start(x), y: start(y), width: size(width), height: size(height) };
}

const boxStyle = ({ x, y, width, height }: Box): string => `left:${x}px;top:${y}px;width:${width}px;height:${height}px`;

function remarkOf({ status, origin, timeMs, tries }: Omit<NodeState, "id">): string {
  if (origin) return "reused";
  const took = status === "succeeded" && timeMs !== undefined;
  return dotted(
    took ? duration(timeMs) : status === "awaiting-approval" ? "waits" : words(status),
    tries && `try ${tries}`,
  );
}

interface Props {
  readonly run: Run;
  readonly layout: Layout;
  readonly chosen: string | undefined;
  choose(id: string | undefined): void;
}

/** Draws only what is in sight. */
export function Canvas({ run, layout, chosen, choose }: Props): VNode {
  const ref = useRef<HTMLDivElement>(null);
  const camera = useCamera(ref, layout);
  const { zoom, sight } = camera;
  const all = useMemo(() => [...layout.nodes.values()], [layout]);
  const selected = layout.nodes.get(chosen ?? "");
  const notable = (): Placed | undefined =>
    all.find(({ id }) => ["bad", "warn", "busy"].includes(toneOf(run.nodes.get(id)?.status ?? ""))) ?? all[0];
  useLayoutEffect(() => {
    const target = selected ?? notable();
    if (target && sight.width > 0) camera.reveal(target);
  }, [selected, Math.round(sight.width * zoom)]);
  useLayoutEffect(() => {
    if (!ref.current?.contains(document.activeElement)) return;
    ref.current.querySelector<HTMLElement>("[aria-current=true]")?.focus({ preventScroll: true });
  }, [selected]);

  const shares = useMemo(() => failedShares(run.nodes), [run.nodes]);
  const area = tilesAround(sight);
  const drawing = useMemo(() => {
    const shown = all.filter((node) => node === selected || overlaps(node, area));
    const edges = edgesInSight(layout.edges, area);
    const own = edges.filter(({ from, to }) => from === selected || to === selected);
    const entry = selected ?? shown[0];
    return (
      <>
        <svg class="edges" style={boxStyle(area)} aria-hidden="true">
          <path d={edges.map((edge) => edgePath(edge, area)).join("")} />
          <path class="own" d={own.map((edge) => edgePath(edge, area)).join("")} />
        </svg>
        {shown.map((node) => {
          const state = run.nodes.get(node.id) ?? { status: "pending" };
          const tone = toneOf(state.status);
          return (
            <a
              key={node.id}
              class={`node ${tone} ${state.status}`}
              style={boxStyle(node)}
              href={hrefOf({ run: run.view.id, node: node.id })}
              title={node.id}
              aria-label={`${node.id}: ${words(state.status)}`}
              aria-current={node === selected}
              tabIndex={node === entry ? 0 : -1}
            >
              <span class="mark">
                <Icon name={tone} />
              </span>
              <strong>{node.id}</strong>
              <small>{dotted(node.kind, (node.kind === "each" && shares.get(node.id)) || remarkOf(state))}</small>
            </a>
          );
        })}
      </>
    );
  }, [run.nodes, selected, area.x, area.y, area.width, area.height]);

  const onKeyDown = (event: KeyboardEvent): void => {
    const direction = DIRECTIONS[event.key];
    if (event.key === "Escape") choose(undefined);
    if (!direction || event.altKey || event.metaKey) return;
    event.preventDefault();
    const target = selected ? neighbour(layout, selected, direction) : all.find((node) => overlaps(node, sight));
    if (target) choose(target.id);
  };
  const onPointerMove = ({ buttons, pointerType, movementX, movementY }: PointerEvent): void => {
    if (buttons === 1 && pointerType === "mouse") ref.current?.scrollBy(-movementX, -movementY);
  };
  return (
    <div class="stage">
      <nav class="canvas" aria-label="Graph" ref={ref} onKeyDown={onKeyDown}>
        <div
          class="extent"
          style={`width:${Math.floor(layout.width * zoom)}px;height:${Math.floor(layout.height * zoom)}px`}
          onPointerMove={onPointerMove}
        >
          <div style={`transform:scale(${zoom})`}>{drawing}</div>
        </div>
      </nav>
      <div class="zoom">
        <Button icon="plus" aria-label="Zoom in" onClick={() => camera.zoomBy(1.25)} />
        <Button icon="idle" aria-label="Zoom out" onClick={() => camera.zoomBy(0.8)} />
        <Button icon="fit" aria-label="Fit" onClick={camera.fit} />
      </div>
    </div>
  );
}
