import type { RefObject } from "preact";
import { useEffect, useLayoutEffect, useState } from "preact/hooks";
import type { Box } from "../model/layout.js";

/** The part of a scrolling element's content that is in sight. */
export function useViewport(ref: RefObject<HTMLElement | null>): Box {
  const [box, setBox] = useState<Box>({ x: 0, y: 0, width: 0, height: 0 });
  useLayoutEffect(() => {
    const element = ref.current;
    if (!element) return undefined;
    const measure = (): void =>
      setBox({ x: element.scrollLeft, y: element.scrollTop, width: element.clientWidth, height: element.clientHeight });
    const observer = new ResizeObserver(measure);
    observer.observe(element);
    element.addEventListener("scroll", measure, { passive: true });
    measure();
    return () => {
      observer.disconnect();
      element.removeEventListener("scroll", measure);
    };
  }, []);
  return box;
}

/** What `read` gives, with a new render if that differs after an event of the window. */
export function useLatest<Value>(event: string, read: () => Value): Value {
  const [value, setValue] = useState(read);
  useEffect(() => {
    const update = (): void => setValue(read);
    update();
    addEventListener(event, update);
    return () => removeEventListener(event, update);
  }, []);
  return value;
}

/** How often the window has had an event. */
export function useEventCount(event: string): number {
  const [count, setCount] = useState(0);
  useEffect(() => {
    const add = (): void => setCount((before) => before + 1);
    addEventListener(event, add);
    return () => removeEventListener(event, add);
  }, []);
  return count;
}

/** The time, with a new render every `everyMs`. */
export function useNow(everyMs: number | undefined): number {
  const [, setTick] = useState(0);
  useEffect(() => {
    if (everyMs === undefined) return undefined;
    const timer = setInterval(() => setTick((tick) => tick + 1), everyMs);
    return () => clearInterval(timer);
  }, [everyMs]);
  return Date.now();
}

/** Whether the element has been in sight, or nearly so. */
export function useHasBeenNear(ref: RefObject<HTMLElement | null>): boolean {
  const [hasBeen, setHasBeen] = useState(false);
  useEffect(() => {
    if (hasBeen || !ref.current) return undefined;
    const see = (entries: IntersectionObserverEntry[]): void =>
      setHasBeen(entries.some((entry) => entry.isIntersecting));
    const observer = new IntersectionObserver(see, { rootMargin: "100% 0px" });
    observer.observe(ref.current);
    return () => observer.disconnect();
  }, [hasBeen]);
  return hasBeen;
}
