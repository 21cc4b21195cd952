import type { RunWarning } from "@dogged/sdk";
import { useEffect, useState } from "preact/hooks";

const byRun = new Map<string, readonly RunWarning[]>();
const listeners = new Set<() => void>();

/** Keeps what a call warned of for its run's page, which may not be open yet. A repeat replaces the earlier one. */
export function keepWarnings(id: string, texts: readonly string[]): void {
  if (texts.length === 0) return;
  const at = new Date().toISOString();
  const earlier = (byRun.get(id) ?? []).filter(({ text }) => !texts.includes(text));
  byRun.set(id, [...earlier, ...texts.map((text) => ({ at, text }))]);
  for (const listener of listeners) listener();
}

export function useCallWarnings(id: string): readonly RunWarning[] {
  const [warnings, setWarnings] = useState(() => byRun.get(id));
  useEffect(() => {
    const update = (): void => setWarnings(byRun.get(id));
    update();
    listeners.add(update);
    return () => void listeners.delete(update);
  }, [id]);
  return warnings ?? [];
}
