import { listed } from "@dogged/text";
import type { FileReport } from "../contracts/events.js";

/** Under this name, which no step has, the changes of `resume --undo` are on record. */
export const UNDO_STEP = "~undo";

/** What a person must hear of a step's changes, in a line or two. */
export function describeFileReport(step: string, { undone, patch, noticed }: FileReport): string | undefined {
  const lines = [
    undone &&
      `${step === UNDO_STEP ? "undid the" : `${step}: undid its`} changes to ${listed(undone, 20)}${patch ? `; they are kept as ${patch}` : ""}`,
    noticed && `${step} may not change these files, and they changed while it ran; they stay: ${listed(noticed, 20)}`,
  ];
  return lines.filter(Boolean).join("\n") || undefined;
}
