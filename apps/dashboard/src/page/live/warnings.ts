import type { RunWarning } from "@dogged/sdk";
import { hrefOf } from "./route.js";
import { useLatest } from "./viewport.js";

/** By the address of the run, which holds its project too. */
const byRun = new Map<string, readonly RunWarning[]>();

/** Keeps what a call warned of for its run's page, which may not be open yet. A repeat replaces the earlier one. */
export function keepWarnings(id: string, texts: readonly string[]): void {
  if (texts.length === 0) return;
  const at = new Date().toISOString();
  const run = hrefOf({ run: id });
  const earlier = (byRun.get(run) ?? []).filter(({ text }) => !texts.includes(text));
  byRun.set(run, [...earlier, ...texts.map((text) => ({ at, text }))]);
  dispatchEvent(new Event("warnings"));
}

/** Give the component a key for each `id`. */
export const useCallWarnings = (id: string): readonly RunWarning[] =>
  useLatest("warnings", () => byRun.get(hrefOf({ run: id }))) ?? [];
