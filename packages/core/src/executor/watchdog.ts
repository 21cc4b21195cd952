import { type Clock, workTime } from "@dogged/system";
import type { AgentCall } from "../contracts/executor.js";
import type { Meter } from "./meter.js";

/** A wake-up this late means that we were suspended, and have output to catch up on before we judge. */
const LATE_MS = 1000;
const CATCH_UP_MS = 10_000;

/** Resolves with the limit that the stream's silence has passed, in working time. Aborting `signal` rejects it. */
export async function silenceOf(
  stream: Pick<Meter, "heardAt" | "inToolCall">,
  { idleTimeoutMs = Infinity, toolTimeoutMs = Infinity }: Pick<AgentCall, "idleTimeoutMs" | "toolTimeoutMs">,
  clock: Clock,
  signal: AbortSignal,
): Promise<"idle-timeout" | "tool-timeout"> {
  // No line can bring the deadline nearer than this, so lines need not touch the timer.
  const shortest = Math.min(idleTimeoutMs, toolTimeoutMs);
  for (;;) {
    const now = clock.now();
    const left = stream.heardAt + (stream.inToolCall ? toolTimeoutMs : idleTimeoutMs) - workTime(clock);
    if (left <= 0) return stream.inToolCall ? "tool-timeout" : "idle-timeout";
    const sleepMs = Math.min(left, Math.max(1, shortest));
    await clock.sleep(sleepMs, { signal });
    if (clock.now() - now - sleepMs > LATE_MS) await clock.sleep(Math.min(shortest, CATCH_UP_MS), { signal });
  }
}
