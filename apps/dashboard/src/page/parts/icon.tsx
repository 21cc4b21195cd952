import type { VNode } from "preact";

const PATHS = {
  good: "M3.5 8.5l3 3 6-7",
  bad: "M4.5 4.5l7 7m0-7l-7 7",
  warn: "M8 3v6m0 3.4v.2",
  busy: "M8 2.5a5.5 5.5 0 1 1-5.5 5.5",
  idle: "M4.5 8h7",
  pause: "M5.5 3.5v9m5-9v9",
  play: "M5 3l8 5-8 5z",
  stop: "M3.5 3.5h9v9h-9z",
  message: "M2.5 3h11v8h-6l-3 2.5v-2.5h-2z",
  again: "M3 8a5 5 0 1 0 1.6-3.7l-1.6 1.5m0-3.3v3.3h3.3",
  back: "M10 3l-5 5 5 5",
  plus: "M8 3.5v9m-4.5-4.5h9",
  fit: "M2.5 6v-3.5h3.5m4 0h3.5v3.5m0 4v3.5h-3.5m-4 0h-3.5v-3.5",
  contrast: "M8 2a6 6 0 1 0 0 12a6 6 0 0 0 0-12v12m2-11.5v11m2-9.5v8",
};

export type IconName = keyof typeof PATHS;

export function Icon({ name }: { name: IconName }): VNode {
  return (
    <svg class={`icon icon-${name}`} viewBox="0 0 16 16" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}
