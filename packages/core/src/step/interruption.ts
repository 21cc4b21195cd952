import type { Attempt } from "../contracts/step-type.js";

/** The core's reasons for ending a step that the run will want again. */
const PASSING: readonly string[] = ["paused", "abandoned", "interrupted", "cancelled", "superseded"];

/** Why an attempt was told to stop: `withdrawn` if it alone was meant, and `interrupted` if its run was. */
export function stopOf({ signal }: Attempt): "interrupted" | "withdrawn" {
  return !signal.aborted || PASSING.includes(signal.reason) ? "interrupted" : "withdrawn";
}
