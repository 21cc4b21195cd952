import type { VNode } from "preact";
import { useMemo, useRef } from "preact/hooks";
import { useViewport } from "../live/viewport.js";
import type { Run } from "../model/run.js";
import { type Tone, toneOf } from "../model/status.js";

const HEIGHT = 48;

interface Props {
  readonly ids: readonly string[];
  readonly nodes: Run["nodes"];
  choose(id: string): void;
}

/** Every node of a large graph as one cell, in columns, so that its state can be seen whole. */
export function Mosaic({ ids, nodes, choose }: Props): VNode {
  const ref = useRef<HTMLDivElement>(null);
  const { width } = useViewport(ref);
  const rows = Math.ceil(Math.sqrt((ids.length * HEIGHT) / Math.max(width, 200)));
  const columns = Math.ceil(ids.length / rows);
  const paths = useMemo(() => {
    const byTone = new Map<Tone, string>();
    // Neighbours of one tone are one bar, which keeps the drawing small.
    for (let start = 0, end = 1; start < ids.length; start = end++) {
      const toneAt = (index: number): Tone => toneOf(nodes.get(ids[index] ?? "")?.status ?? "pending");
      const tone = toneAt(start);
      while (end < ids.length && end % rows > 0 && toneAt(end) === tone) end++;
      const bar = `M${Math.floor(start / rows)} ${start % rows}h.85v${end - start}h-.85z`;
      byTone.set(tone, (byTone.get(tone) ?? "") + bar);
    }
    return [...byTone];
  }, [ids, nodes, rows]);
  const pick = ({ clientX, clientY }: PointerEvent): void => {
    const { left = 0, top = 0 } = ref.current?.getBoundingClientRect() ?? {};
    const id =
      ids[Math.floor(((clientX - left) / width) * columns) * rows + Math.floor(((clientY - top) / HEIGHT) * rows)];
    if (id !== undefined) choose(id);
  };
  return (
    <div class="mosaic" ref={ref} onPointerUp={pick}>
      <svg viewBox={`0 0 ${columns} ${rows}`} height={HEIGHT} preserveAspectRatio="none" aria-hidden="true">
        {paths.map(([tone, path]) => (
          <path key={tone} class={tone} d={path} />
        ))}
      </svg>
    </div>
  );
}
