import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { isActive, type Project, type RunView, runPaths } from "@dogged/core";
import { ifPresent, sleepUnlessAborted, systemClock } from "@dogged/system";

/** Differs whenever the run's journal does. It reads no file, so a thousand runs can be asked every second. */
export function journalStamp(project: Project, id: string): string {
  const { journal } = runPaths(project, id);
  const stamps = (ifPresent(() => readdirSync(journal)) ?? []).map((name) => {
    const stats = statSync(join(journal, name), { throwIfNoEntry: false });
    return `${name} ${stats?.size} ${stats?.mtimeMs}`;
  });
  return stamps.join();
}

/** Whether the view may change while the journal does not. An interrupted run's agent may still be at work. */
export function changesUnrecorded({ status, overview }: RunView): boolean {
  return isActive(status) || status === "interrupted" || overview.approvals.some(({ expiresAt }) => expiresAt);
}

/**
 * Ticks at once, and then every `intervalMs` until `signal` fires. After a slow round it rests twice as long as that
 * took, so that watching a large run leaves the processor to the run.
 */
export async function* ticks(intervalMs: number, signal: AbortSignal | undefined): AsyncGenerator<number> {
  while (!signal?.aborted) {
    const began = performance.now();
    yield began;
    const rest = Math.min(Math.max(intervalMs, 2 * (performance.now() - began)), 10 * intervalMs);
    await sleepUnlessAborted(systemClock, rest, { signal });
  }
}
