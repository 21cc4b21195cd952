import type { RefObject } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { useViewport } from "../live/viewport.js";
import type { Box, Layout, Point } from "../model/layout.js";

/** The least zoom bounds how many nodes are on screen at once. */
const [LEAST_ZOOM, LEAST_READABLE, MOST_ZOOM] = [0.4, 0.75, 1.6];

export interface Camera {
  readonly zoom: number;
  /** What is in sight, in the layout's units. */
  readonly sight: Box;
  zoomBy(factor: number): void;
  fit(): void;
  /** Centres a box: the first one always, and a later one unless all of it is in sight. */
  reveal(box: Box): void;
}

/** Zoom on top of an element's own scrolling. It starts as far out as can still be read. */
export function useCamera(ref: RefObject<HTMLElement | null>, layout: Layout): Camera {
  const port = useViewport(ref);
  const [asked, setAsked] = useState<number | undefined>(undefined);
  const fitting = Math.min(1, port.width / layout.width, port.height / layout.height);
  const zoom = asked ?? Math.max(LEAST_READABLE, fitting);
  const sight = { x: port.x / zoom, y: port.y / zoom, width: port.width / zoom, height: port.height / zoom };
  const kept = useRef<Point | undefined>(undefined);
  const isAimed = useRef(false);
  const centre = ({ x, y }: Point): void =>
    ref.current?.scrollTo(x * zoom - port.width / 2, y * zoom - port.height / 2);
  const middleOf = (box: Box): Point => ({ x: box.x + box.width / 2, y: box.y + box.height / 2 });
  useLayoutEffect(() => {
    if (kept.current) centre(kept.current);
    kept.current = undefined;
  }, [asked]);
  const zoomTo = (wanted: number): void => {
    kept.current = middleOf(sight);
    setAsked(Math.min(MOST_ZOOM, Math.max(LEAST_ZOOM, wanted)));
  };
  return {
    zoom,
    sight,
    zoomBy: (factor) => zoomTo(zoom * factor),
    fit: () => zoomTo(fitting),
    reveal(box): void {
      const fitsAcross = box.x >= sight.x && box.x + box.width <= sight.x + sight.width;
      const fitsDown = box.y >= sight.y && box.y + box.height <= sight.y + sight.height;
      if (!isAimed.current || !fitsAcross || !fitsDown) centre(middleOf(box));
      isAimed.current = true;
    },
  };
}
