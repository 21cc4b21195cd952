import type { Clock } from "@dogged/system";

export interface SilenceLimits {
  readonly idleTimeoutMs?: number | undefined;
  readonly toolTimeoutMs?: number | undefined;
}

export interface Stream {
  /** When it last gave a line. */
  readonly heardAt: number;
  readonly inToolCall: boolean;
}

/** A wake-up this late means that we were suspended, and have output to catch up on before we judge. */
const LATE_MS = 1000;
const CATCH_UP_MS = 10_000;

/** Resolves with the limit that the stream's silence has passed. Aborting `signal` rejects it. */
export async function silenceOf(
  stream: Stream,
  { idleTimeoutMs = Number.POSITIVE_INFINITY, toolTimeoutMs = Number.POSITIVE_INFINITY }: SilenceLimits,
  clock: Clock,
  signal: AbortSignal,
): Promise<"idle-timeout" | "tool-timeout"> {
  // No line can bring the deadline nearer than this, so lines need not touch the timer.
  const shortest = Math.min(idleTimeoutMs, toolTimeoutMs);
  for (;;) {
    const now = clock.now();
    const left = stream.heardAt + (stream.inToolCall ? toolTimeoutMs : idleTimeoutMs) - now;
    if (left <= 0) return stream.inToolCall ? "tool-timeout" : "idle-timeout";
    const nap = Math.min(left, Math.max(1, shortest));
    await clock.sleep(nap, { signal });
    if (clock.now() - now - nap > LATE_MS) await clock.sleep(Math.min(shortest, CATCH_UP_MS), { signal });
  }
}
