import { type TestReport, type TestResult, testKey } from "@dogged/test-results";
import { type CheckEnding, type CheckResult, describeFailure, type Finding, hasPassed } from "../schema.js";
import { failedIn, testTitle } from "./compare-tests.js";

/** One run of one check. */
export interface CheckRun extends CheckEnding {
  readonly command: string;
  readonly report: TestReport;
}

const MOST_FAILING = 20;

/** A pattern is text that the name or the file holds, in which `*` stands for any text. */
function matches(pattern: string, test: TestResult): boolean {
  const texts = [test.name, `${test.file ?? test.unit}::${test.name.replaceAll(" > ", "::")}`, testTitle(test)];
  return texts.some((text) => {
    let at = 0;
    return pattern.split("*").every((piece) => {
      const found = text.indexOf(piece, at);
      at = found + piece.length;
      return found >= 0;
    });
  });
}

/** The failed tests that the patterns name, and that had failed at the start too. */
export function toleratedIn(now: TestReport, start: TestReport | undefined, patterns: readonly string[]): TestResult[] {
  const keys = (start ? failedIn(start) : []).map(testKey);
  const red = new Map<string, number>();
  for (const key of keys) red.set(key, (red.get(key) ?? 0) + 1);
  return failedIn(now).filter((test) => {
    const left = red.get(testKey(test)) ?? 0;
    red.set(testKey(test), left - 1);
    return left > 0 && patterns.some((pattern) => matches(pattern, test));
  });
}

/** A check has failed if it reports a failed test, whatever its exit code, and has passed if all that fail are tolerated. */
export function resultOf(run: CheckRun, directory: string, tolerated: readonly TestResult[] = []): CheckResult {
  const { report, ...ending } = run;
  const { detail, runners, counts } = report;
  const result = { ...ending, directory };
  const excused = new Set(tolerated);
  // A parent that fails only through its subtests stands or falls with them.
  const own = failedIn(report).filter(({ inherited }) => !inherited);
  const failing = (own.length > 0 ? own : failedIn(report)).filter((test) => !excused.has(test));
  const isRed = detail === "tests" ? failing.length > 0 : counts.failed > 0;
  const hasExited = run.outcome === "exited" && run.exitCode !== null;
  const passed = !isRed && (hasPassed(result) || (hasExited && tolerated.length > 0));
  const tests = {
    ...{ detail, runners, ...counts },
    ...(failing.length > 0 && { failing: failing.slice(0, MOST_FAILING) }),
    ...(tolerated.length > 0 && { tolerated: failing.length > 0 ? tolerated.length : counts.failed }),
  };
  return { ...result, tests, ...(passed !== hasPassed(result) && { passed }) };
}

/** All that anyone but its owner may know of a hidden check. */
export function concealed(check: CheckResult, index: number): CheckResult {
  const { outcome, exitCode, durationMs, directory, passed, tests } = check;
  const counts = tests && { ...tests, runners: [], failing: undefined };
  const nothing = { command: `hidden check ${index + 1}`, stdout: "", stderr: "", hidden: true };
  return { ...nothing, outcome, exitCode, durationMs, directory, passed, tests: counts };
}

export function failureOf(check: CheckResult): Finding {
  return { code: check.hidden ? "hidden-check-failed" : "check-failed", message: describeFailure(check) };
}
