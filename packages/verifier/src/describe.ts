// Checks and findings in words, for prompts and for people.
import type { TestResult } from "@dogged/test-results/schema";
import { clip, clipTail, listed } from "@dogged/text/pure";
import type { CheckResult, Finding } from "./stored.js";

/** `src/a.js:3: message`. */
export function describeFinding({ path, line, message }: Finding): string {
  return path === undefined ? message : `${path}${line === undefined ? "" : `:${line}`}: ${message}`;
}

export function howItEnded({ outcome, exitCode, tests }: CheckResult): string {
  if (outcome !== "exited")
    return { timeout: "timed out", cancelled: "stopped", lost: "lost", "not-started": "could not be started" }[outcome];
  if (exitCode === null) return "killed by a signal";
  return exitCode === 0 && tests?.failed ? "it reports a failed test, though it exits with 0" : `exit code ${exitCode}`;
}

/** One sentence on a check that has failed. */
export function describeFailure(check: CheckResult): string {
  if (check.hidden) return "A hidden check fails.";
  const names = (check.tests?.failing ?? []).map(({ name }) => clip(name, 200));
  return `\`${clip(check.command, 1000)}\` fails (${howItEnded(check)})${names.length > 0 ? `: ${listed(names, 5)}` : ""}.`;
}

/** Such as `12 passed, 1 failed`. `undefined` where only the exit code is known. */
export function describeTests({ tests }: CheckResult): string | undefined {
  if (!tests || tests.detail === "exit-code") return undefined;
  const { passed, failed, skipped, tolerated = 0 } = tests;
  const others = Object.entries({ failed: failed - tolerated, "allowed to fail": tolerated, skipped });
  return [`${passed} passed`, ...others.flatMap(([name, count]) => (count > 0 ? [`${count} ${name}`] : []))].join(", ");
}

/** The tests that failed, each with its place and what was said. Empty where no test is named. */
export function describeFailingTests({ tests }: CheckResult, room: number = 6000): string {
  const { failing = [], failed = 0, tolerated = 0 } = tests ?? {};
  const one = ({ name, file, unit, line, message }: TestResult): string => {
    const place = file === undefined ? unit : `${file}${line === undefined ? "" : `:${line}`}`;
    const said = message ? `\n${clip(message.trim(), Math.floor(room / failing.length))}` : "";
    return `- ${clip(name, 300)}${place && place !== name ? ` (${place})` : ""}${said.replaceAll("\n", "\n  ")}`;
  };
  const more = failing.length > 0 ? failed - tolerated - failing.length : 0;
  return [...failing.map(one), ...(more > 0 ? [`- and ${more} more`] : [])].join("\n");
}

/** How runners say that a test has begun or passed. */
const PASSING =
  /^\s*(?:[✓✔√] |ok \d+\b|# Subtest: |=== (?:RUN|PAUSE|CONT|NAME) |--- PASS: |PASSED )| \.\.\. ok$| PASSED(?: +\[ *\d+%\])?$/;

/** A runner's output without the lines of the tests that passed. */
export function withoutPassingTests(output: string): string {
  let skipping: "line" | "block" | undefined;
  const isKept = (line: string): boolean => {
    const bare = line.trim();
    // In TAP, a block of details follows.
    if (skipping === "block") skipping = bare === "..." ? "line" : "block";
    else if (skipping === "line" && bare === "---") skipping = "block";
    else skipping = PASSING.test(line.trimEnd()) ? "line" : undefined;
    return skipping === undefined;
  };
  return output.split("\n").filter(isKept).join("\n");
}

/** What an agent is shown of a check that has failed: about `room` characters of each stream, and nothing of a hidden one. */
export function evidenceOf(
  check: CheckResult,
  room: number,
  testsRoom: number = room / 2,
): Record<"tests" | "stdout" | "stderr", string> {
  if (check.hidden) return { tests: "", stdout: "", stderr: "" };
  const shown = (output: string): string => {
    const text = check.tests?.passed ? withoutPassingTests(output) : output;
    if (text.trim() === "") return "";
    return text.length > room ? `${clip(text, room / 2)}\n${clipTail(text, room / 2)}` : text;
  };
  return { tests: describeFailingTests(check, testsRoom), stdout: shown(check.stdout), stderr: shown(check.stderr) };
}
