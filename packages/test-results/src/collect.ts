import { join } from "node:path";
import { parseCargo } from "./output/cargo.js";
import { parseGo } from "./output/go.js";
import { locateCargo, locateGo } from "./output/sources.js";
import { type Output, outputsOf } from "./output/streams.js";
import { summariesIn } from "./output/summaries.js";
import { PRELOAD_FILE } from "./prepare.js";
import { type Project, projectAt } from "./project.js";
import { readRecorded } from "./recorded.js";
import { readReportFiles } from "./report-files.js";
import { countTests, type Findings, tidy } from "./results.js";
import type { TestCounts, TestReport, TestResult } from "./schema.js";
import { isTap, parseTap } from "./tap.js";

export interface CollectOptions {
  /** As given to `prepareCapture`. Without it, only output and report files count. */
  readonly directory?: string;
  /** The project's folder: the files of tests are relative to it. */
  readonly root: string;
  /** Where the command ran. */
  readonly cwd: string;
  readonly stdout: string;
  readonly stderr: string;
  /** Patterns of JUnit XML or TAP files, relative to `cwd`. */
  readonly reportFiles?: readonly string[];
  /** When the command began, in milliseconds since the epoch. Older report files do not count. */
  readonly since?: number;
}

const READ_FROM_OUTPUT = [
  { runner: "go", parse: parseGo, locate: locateGo },
  { runner: "cargo", parse: parseCargo, locate: locateCargo },
];

/** What a command that has ended said about its tests. Bad data is told in `problems`, and never thrown. */
export async function collectResults(options: CollectOptions): Promise<TestReport> {
  const { directory, reportFiles = [], since } = options;
  const project = projectAt(options.root, options.cwd);
  const outputs = outputsOf(options.stdout, options.stderr);
  const sources = directory ? [readRecorded(directory, project)] : [];
  const hasRunner = (): boolean => sources.some(({ runners }) => runners.length > 0);
  sources.push(...fromOutput(outputs, project, hasRunner()));

  const isKnown = spellingsOf(sources.flatMap(({ tests }) => tests));
  const witness = directory && join(directory, PRELOAD_FILE);
  for (const report of await readReportFiles(reportFiles, { since, witness }, project)) {
    // A report that was written by a runner whose results are here already would count each test twice.
    const isRepeat = report.tests.filter(isKnown).length * 2 > report.tests.length;
    if (!isRepeat) sources.push(report);
  }
  if (!hasRunner()) sources.push(...outputs.flatMap(fromTap));

  const problems = [...new Set(sources.flatMap((source) => source.problems))];
  if (!hasRunner()) return fromSummaries(outputs, problems);
  const runners = [...new Set(sources.flatMap((source) => source.runners))];
  const tests = sources
    .flatMap((source) => source.tests)
    .map((test) =>
      tidy({ ...test, name: project.withoutRoot(test.name), message: project.withoutRoot(test.message ?? "") }),
    );
  return { detail: "tests", runners, tests, counts: countTests(tests), ...(problems.length > 0 && { problems }) };
}

function fromOutput(outputs: readonly Output[], project: Project, hasHookedRunner: boolean): Findings[] {
  const printed = READ_FROM_OUTPUT.map((reader) => ({
    ...reader,
    tests: outputs.flatMap((output) => reader.parse(output, project)),
  })).filter(({ tests }) => tests.length > 0);
  // Beside another runner, such lines may be what one of its tests printed. Then the project must declare the test.
  const isAlone = !hasHookedRunner && printed.length === 1;
  return printed.map(({ runner, locate, tests }) => {
    const kept = locate(tests, project).flatMap(({ test, isOwn }) => (isOwn || isAlone ? [test] : []));
    return { runners: kept.length > 0 ? [runner] : [], tests: kept, problems: [] };
  });
}

/** Whether a report's test is one of `tests`. Reporters differ in how they join names and which suites they keep. */
function spellingsOf(tests: readonly TestResult[]): (test: TestResult) => boolean {
  const spellings = ({ name }: TestResult): string[] =>
    [name, name.split(" > ").at(-1) ?? ""].map((text) => text.replace(/[\s>]+/g, ""));
  const known = new Set(tests.flatMap(spellings));
  return (test) => spellings(test).some((spelling) => known.has(spelling));
}

function fromTap({ stdout }: Output): Findings[] {
  const tests = isTap(stdout) ? parseTap(stdout.join("\n")) : [];
  return tests.length > 0 ? [{ runners: ["tap"], tests, problems: [] }] : [];
}

function fromSummaries(outputs: readonly Output[], problems: string[]): TestReport {
  const summaries = outputs.flatMap(({ stdout, stderr }) => {
    const all = summariesIn([...stdout, ...stderr]);
    // A runner's own summary comes after any that its tests printed, so failures before a clean one prove nothing.
    const kept = all.at(-1)?.counts.failed === 0 ? all.filter(({ counts }) => counts.failed === 0) : all;
    if (kept.length < all.length)
      problems.push("A summary with failures does not count, as a test may have printed it.");
    return kept;
  });
  const sum = (kind: keyof TestCounts): number => summaries.reduce((total, { counts }) => total + counts[kind], 0);
  return {
    detail: summaries.length > 0 ? "counts" : "exit-code",
    runners: [...new Set(summaries.map(({ runner }) => runner))],
    tests: [],
    counts: { passed: sum("passed"), failed: sum("failed"), skipped: sum("skipped") },
    ...(problems.length > 0 && { problems }),
  };
}
