// How a run's drive ends, when its kind does not decide that alone.
import { DoggedError, hasCode, isDoggedError, messageOf, PROGRAM } from "@dogged/errors";
import type { Outcome } from "../contracts/events.js";
import type { Host } from "../contracts/host.js";
import type { RunState } from "../contracts/run-state.js";
import { assumeDeadHint } from "../run/out-of-sight.js";
import { isFinal } from "../run/status.js";
import { unsettledOutcome } from "./unsettled.js";

/** Whether a full disk or quota is the error, or one of its causes. */
export function isDiskFull(error: unknown): boolean {
  return hasCode(error, "ENOSPC", "EDQUOT") || (error instanceof Error && isDiskFull(error.cause));
}

export function stoppingError(id: string): DoggedError {
  return new DoggedError("run-stopping", `Run ${id} is being stopped.`, { hint: `${PROGRAM} status ${id}` });
}

export function failedOutcome(error: unknown, id: string, host: Host): Outcome {
  const { code = "internal-error", hint: given = `${PROGRAM} resume ${id}` } = isDoggedError(error) ? error : {};
  const hint = code === "process-elsewhere" ? assumeDeadHint(id) : given;
  return { status: "failed", reason: code, message: host.redact(messageOf(error)), hint };
}

/**
 * A cancel beats any outcome. A pause gives way to a question for a person, and to a run that has ended anyway.
 * `outcome` is the kind's, and `trouble` is that of a step that could not be ended.
 */
export function finalOutcome(state: RunState, outcome: Outcome | undefined, trouble: Outcome | undefined): Outcome {
  const { id, stopping } = state;
  if (stopping && isFinal(stopping)) return { status: stopping, reason: "requested" };
  const paused: Outcome = { status: "paused", reason: "requested", hint: `${PROGRAM} resume ${id}` };
  const yields = stopping && outcome?.status !== "succeeded";
  return unsettledOutcome(state) ?? (yields ? paused : (trouble ?? outcome)) ?? paused;
}
