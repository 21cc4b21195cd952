import { FEATURE } from "./feature.js";
import { FIX } from "./fix.js";
import { RESEARCH } from "./research.js";
import { REVIEW } from "./review.js";

/** The YAML text of each workflow that runs by name. */
export const SHIPPED_WORKFLOWS: ReadonlyMap<string, string> = new Map([
  ["fix", FIX],
  ["feature", FEATURE],
  ["review", REVIEW],
  ["research", RESEARCH],
]);
