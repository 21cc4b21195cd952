import { type TestReport, type TestResult, testKey } from "@dogged/test-results";
import type { FileChange } from "../change.js";

/** A test that ran at the start, and what has become of it. */
export interface LostTest {
  readonly test: TestResult;
  readonly fate: "missing" | "skipped" | "expected-failure";
}

export interface Comparison {
  readonly lost: LostTest[];
  /** As they were at the start. */
  readonly fixed: TestResult[];
  /** Those that the start did not have, whatever their status. */
  readonly added: TestResult[];
}

const hasRun = ({ status }: TestResult): boolean => status === "passed" || status === "failed";
export const ranCount = ({ counts }: TestReport): number => counts.passed + counts.failed;
export const failedIn = ({ tests }: TestReport): TestResult[] => tests.filter(({ status }) => status === "failed");

/** Its file, or else its package or target. */
export const placeOf = ({ file, unit }: TestResult): string | undefined => unit ?? file;

/** Without its suites, modules and parameters. */
export function ownName({ name }: TestResult): string {
  return (name.split(/ > |::/).at(-1) ?? name).replace(/(?<=\w)\[.*$/s, "");
}

/** How people are told of a test. */
export function testTitle(test: TestResult): string {
  const place = test.file ?? test.unit;
  return place === undefined || place === test.name ? test.name : `${test.name} (${place})`;
}

function grouped(tests: readonly TestResult[], keyOf: (test: TestResult) => string): Map<string, TestResult[]> {
  const groups = new Map<string, TestResult[]>();
  for (const test of tests) {
    const group = groups.get(keyOf(test));
    if (group) group.push(test);
    else groups.set(keyOf(test), [test]);
  }
  return groups;
}

const fateOf = (test: TestResult | undefined): LostTest["fate"] =>
  test?.status === "skipped" || test?.status === "expected-failure" ? test.status : "missing";

/** Matches the tests of two runs of one check. Of several with one name, as many must run as ran before. */
export function compareTests(start: TestReport, now: TestReport): Comparison {
  const ranFirst = (tests: readonly TestResult[]): TestResult[] =>
    tests.toSorted((a, b) => Number(hasRun(b)) - Number(hasRun(a)));
  const unmatched = grouped(ranFirst(now.tests), testKey);
  const byPlace = grouped(ranFirst(now.tests), (test) => placeOf(test) ?? "");
  const [lost, fixed]: [LostTest[], TestResult[]] = [[], []];
  for (const test of ranFirst(start.tests)) {
    const place = placeOf(test);
    // A file that did not load is now there as its tests. An error that has no file need only be gone.
    const match = unmatched.get(testKey(test))?.shift() ?? (test.whole && place ? byPlace.get(place)?.[0] : undefined);
    if (!hasRun(test) || (test.whole && test.file === undefined && !match)) continue;
    if (!match || !hasRun(match)) lost.push({ test, fate: fateOf(match) });
    else if (test.status === "failed" && match.status === "passed") fixed.push(test);
  }
  return { lost, fixed, added: [...unmatched.values()].flat() };
}

/**
 * Those of the `added` tests that the work wrote. Cargo stops at the first target that fails, and a file that does not
 * load reports no tests, so after such a start an old test can be seen for the first time.
 */
export function writtenTests(
  start: TestReport,
  added: readonly TestResult[],
  changes: readonly FileChange[],
): TestResult[] {
  const isPartial = failedIn(start).some(({ whole }) => whole || start.runners.includes("cargo"));
  const isWritten = (name: string): boolean =>
    changes.some(({ before, after }) => after?.includes(name) && !before?.includes(name));
  return added.filter((test) => !isPartial || isWritten(ownName(test)));
}
