import { z } from "zod";
import { jsonOf } from "../results.js";
import type { TestResult } from "../schema.js";
import { linesOf, type Output } from "./streams.js";

// A test's own output may lack its last line break, so these two do not start at the start of a line.
const EVENT = /=== (RUN|PAUSE|CONT|NAME) +(\S+)$/;
const RESULT = /--- (PASS|FAIL|SKIP): (\S+) \(\d+\.\d+s\)$/;
const PACKAGE = /^(ok {2}|FAIL)\t(\S+)(?:\t(?:\d+\.\d+s|\(cached\))| \[(?:build|setup) failed\]$)/;
const CLOSING = /^(FAIL|PASS|exit status \d+)$/;
const STATUSES = { PASS: "passed", FAIL: "failed", SKIP: "skipped" } as const;
const MESSAGE_LINES = 60;

const eventSchema = z.object({ Action: z.string(), Package: z.string().default(""), Output: z.string() });

interface Started {
  readonly name: string;
  status?: TestResult["status"];
  paused: boolean;
  readonly said: string[];
}

/** The results in the output of `go test -v` or `go test -json`. */
export function parseGo({ stdout, stderr }: Output): TestResult[] {
  const lines = stdout.some((line) => PACKAGE.test(line)) ? stdout : fromEvents(stdout);
  if (!lines.some((line) => PACKAGE.test(line))) return [];
  const ends = endsOf(lines);
  const results: TestResult[] = [];
  let tests: Started[] = [];
  let other: string[] = [];
  let said = other;
  const byName = new Map<string, Started>();
  // Up to this line a test is running, so a line about any other test or a package is only something that it printed.
  let runningUntil = -1;
  let current: Started | undefined;
  for (const [index, line] of lines.entries()) {
    const [, event, name = ""] = EVENT.exec(line) ?? RESULT.exec(line) ?? [];
    const [, verdict, unit] = PACKAGE.exec(line) ?? [];
    const isInside = index <= runningUntil;
    const [topName = ""] = name.split("/");
    const parent = byName.get(topName);
    const isStart = event === "RUN" && (name === topName ? !isInside : parent && !parent.status);
    if (isStart) {
      const started: Started = { name, paused: false, said: [] };
      tests.push(started);
      byName.set(name, started);
    }
    const [test, top] = [byName.get(name), byName.get(topName)];
    // The results of subtests follow their parent's. A later line about a test that has ended is another test's output.
    if (event && test && (event === "RUN" ? isStart : !top?.status || top === current)) {
      if (event in STATUSES) test.status = STATUSES[event as keyof typeof STATUSES];
      test.paused = event === "PAUSE";
      runningUntil = Math.max(runningUntil, ends.get(index) ?? -1);
      current = top;
      said = test.said;
    } else if (unit && !isInside) {
      const why = (): string => buildErrors([...stderr, ...lines], unit, line) || other.join("\n") || said.join("\n");
      for (const result of packageResults(unit, verdict === "FAIL", tests, why)) results.push(result);
      [tests, other] = [[], []];
      said = other;
      byName.clear();
    } else if (said.length < MESSAGE_LINES && !CLOSING.test(line)) said.push(line.replace(/^ {4}/, ""));
  }
  return results;
}

/** For each line at which a top-level test starts or goes on, the line at which it ends or pauses, if it ever does. */
function endsOf(lines: readonly string[]): Map<number, number> {
  const ends = new Map<number, number>();
  const open = new Map<string, number[]>();
  for (const [index, line] of lines.entries()) {
    const [, event, name] = EVENT.exec(line) ?? RESULT.exec(line) ?? [];
    if (!name || name.includes("/") || event === "NAME") continue;
    const starts = open.get(name) ?? [];
    open.set(name, starts);
    if (event === "RUN" || event === "CONT") starts.push(index);
    else ends.set(starts.pop() ?? -1, index);
  }
  return ends;
}

function packageResults(unit: string, failed: boolean, tests: Started[], why: () => string): TestResult[] {
  // A test that was running when its package failed has timed out or ended the process.
  const statusOf = ({ status, paused }: Started): Started["status"] =>
    status ?? (failed && !paused ? "failed" : undefined);
  const failures = tests.filter((test) => statusOf(test) === "failed");
  const parents = new Set(failures.map(({ name }) => name.slice(0, Math.max(0, name.lastIndexOf("/")))));
  const results = tests.flatMap((test): TestResult[] => {
    const [status, message] = [statusOf(test), test.said.join("\n")];
    return status
      ? [{ name: test.name, unit, status, message, inherited: parents.has(test.name) && !message.trim() }]
      : [];
  });
  if (failed && failures.length === 0)
    results.push({ name: unit, unit, status: "failed", whole: true, message: why() });
  else if (results.length === 0) results.push({ name: unit, unit, status: "passed", whole: true });
  return results;
}

/** The compiler's words about the package, or else about the first one that did not compile. */
function buildErrors(lines: readonly string[], unit: string, verdict: string): string {
  if (!verdict.endsWith("failed]")) return "";
  const own = lines.findIndex(
    (line) => line.startsWith("# ") && [unit, `${unit}_test`].includes(line.split(" ")[1] ?? ""),
  );
  const start = own >= 0 ? own : lines.findIndex((line) => line.startsWith("# "));
  const after = lines.slice(start + 1, start + MESSAGE_LINES).filter((line) => !line.startsWith("# ["));
  const end = after.findIndex((line) => !/^(\S+\.go:|\s|package )/.test(line));
  return after.slice(0, end < 0 ? undefined : end).join("\n");
}

/** The text that the events of `-json` carry, package by package. */
function fromEvents(lines: readonly string[]): string[] {
  const texts = new Map<string, string>();
  for (const line of lines) {
    const event = /^\{"(Time|Action|ImportPath)":/.test(line) ? eventSchema.safeParse(jsonOf(line)).data : undefined;
    if (event) texts.set(event.Package, (texts.get(event.Package) ?? "") + event.Output);
  }
  return [...texts.values()].flatMap((text) => linesOf(text));
}
