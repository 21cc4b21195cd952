import { type AgentExit, type AgentReport, clip, clipTail, firstLine } from "@dogged/core";
import { retryAtIn } from "./retry-at.js";
import { wordingOf } from "./wordings.js";

/** How one start of an agent ended. */
export type Ending = Omit<AgentReport, "usage" | "conversation">;

const MAX_ERROR = 4000;

/** Some programs answer a flag that they do not know with their help alone. */
const HELP = /^ +-h, --help\b/m;

/** The agent finished its turn with `text` as its final message. */
export function answered(text: string, stopReason?: string): Ending {
  return text.trim() === ""
    ? { outcome: "empty-output", text: "", stopReason, error: "The agent's final message was empty." }
    : { outcome: "ok", text, stopReason };
}

/** The model reached its output limit after saying `text`. */
export function cutShort(text: string, stopReason: string): Ending {
  return { outcome: "output-limit", text, stopReason, error: "The model reached its output limit before it finished." };
}

/** Classifies an error that the program itself reported, never anything that the model said. */
export function failed(message: string, now: number, httpStatus?: number): Ending {
  const error = clip(message.trim(), MAX_ERROR);
  const { outcome = "crashed", permanent, waitMs } = wordingOf(error, httpStatus) ?? {};
  const ending = { outcome, text: "", error };
  if (permanent) return { ...ending, permanent };
  if (waitMs) return { ...ending, retryAt: now + waitMs };
  return outcome === "rate-limit" || outcome === "usage-limit" ? { ...ending, retryAt: retryAtIn(error, now) } : ending;
}

/** Whether the process ended of its own accord. Shells and runtimes turn a signal into 128 plus its number. */
export function exitedByItself({ code }: AgentExit): boolean {
  return code !== null && ![129, 130, 137, 143].includes(code);
}

function describeExit({ code, signal }: AgentExit): string {
  if (signal !== null) return `was ended by ${signal}`;
  return code === null ? "ended" : `exited with code ${code}`;
}

/** The process ended without a result. `complaint` is the part of its stderr that can be trusted to say why. */
export function died(exit: AgentExit, complaint: string): Ending {
  if (exitedByItself(exit) && HELP.test(complaint)) {
    const error = `The agent refused its arguments: ${firstLine(complaint, MAX_ERROR)}`;
    return { outcome: "crashed", text: "", error, permanent: true };
  }
  const why = clipTail(complaint.trim(), MAX_ERROR);
  const error = `The agent ${describeExit(exit)}${why === "" ? " before it finished." : `: ${why}`}`;
  // The shell's codes for a program that cannot be run, and for one that is not there.
  if (exit.code === 126 || exit.code === 127) return { outcome: "crashed", text: "", error, permanent: true };
  return exitedByItself(exit) ? { ...failed(why, exit.endedAt), error } : { outcome: "crashed", text: "", error };
}
