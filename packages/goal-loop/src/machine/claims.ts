import { clip, clipTail } from "@dogged/core/pure";
import type { TurnResult } from "./events.js";

export type Signal = Pick<TurnResult, "claim" | "block">;

/** Reads `GOAL: complete` or `GOAL: blocked <reason>` from the last line of an answer, and from nowhere else. */
export function signalIn(answer: string): Signal {
  const text = answer.trimEnd();
  const lineStart = text.lastIndexOf("\n") + 1;
  // Models like to set such a line in bold or as code.
  const line = clip(text.slice(lineStart), 4000)
    .trim()
    .replace(/^[*`_]{1,3}|[*`_]{1,3}$/g, "");
  const rest = clipTail(text.slice(0, lineStart).trim(), 2000);
  if (/^GOAL:\*{0,2}\s*complete\.?$/i.test(line)) return { claim: { summary: rest } };
  const [, reason] = /^GOAL:\*{0,2}\s*blocked\b[*`:\s-]*(.*)$/i.exec(line) ?? [];
  return reason === undefined ? {} : { block: reason.trim() || rest || "It gave no reason." };
}
