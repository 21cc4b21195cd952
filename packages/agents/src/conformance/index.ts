import { launchingCases } from "./launching.js";
import { readingCases } from "./reading.js";
import type { ConformanceCase, ConformanceSubject } from "./subject.js";

export { type ConformanceCase, type ConformanceSubject, type Recording, replay } from "./subject.js";

/** What every driver must do, as cases for any test runner. They do not need the agent's program. */
export function driverConformance(subject: ConformanceSubject): ConformanceCase[] {
  return [...launchingCases(subject), ...readingCases(subject)];
}
