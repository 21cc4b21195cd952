import type { TestReport, TestResult } from "@dogged/test-results";
import { clip, listed } from "@dogged/text";
import type { Finding } from "../schema.js";
import { type Comparison, type LostTest, ownName, placeOf, ranCount, testTitle } from "./compare-tests.js";
import type { Findings } from "./findings.js";

/** What is known of a test's source. */
export interface TestFacts {
  /** The user has allowed changes to its file, and there were some. */
  isFree(test: TestResult): boolean;
  /** Its name is not written in its file, so it is made from data and may change with that. */
  isGenerated(test: TestResult): boolean;
  /** Its file was changed in a way that is being weighed elsewhere, so it may have a new name. */
  mayBeRenamed(test: TestResult): boolean;
  /** Whether any test file is free. */
  readonly someAreFree: boolean;
}

const FATES: Record<LostTest["fate"], string> = {
  missing: "missing or not reached",
  skipped: "skipped",
  "expected-failure": "marked as expected to fail",
};

const titles = (tests: readonly TestResult[]): string => listed(tests.map((test) => clip(testTitle(test), 200)));

/** One finding for each file and fate, so that a lost suite is not a thousand lines. */
function describe(code: string, lost: readonly LostTest[], why: string = ""): Finding[] {
  const groups = new Map<string, LostTest[]>();
  for (const each of lost) {
    const key = JSON.stringify([placeOf(each.test), each.fate]);
    groups.set(key, [...(groups.get(key) ?? []).slice(-1000), each]);
  }
  return [...groups.values()].map((group) => {
    const [{ test, fate }] = group as [LostTest];
    const subject = group.length === 1 ? "A test that ran at the start is" : "Tests that ran at the start are";
    const message = `${subject} now ${FATES[fate]}${why}: ${titles(group.map((each) => each.test))}.`;
    return { code, path: test.file, message };
  });
}

/** Pairs each missing test with a new one that can be the same test, moved or renamed. */
function withSuccessors({ lost, added }: Comparison, facts: TestFacts): { gone: LostTest[]; succeeded: LostTest[] } {
  const candidates = new Set(added.filter(({ status, whole }) => status === "passed" && !whole));
  const take = (fits: (other: TestResult) => boolean): boolean => {
    for (const other of candidates) if (fits(other)) return candidates.delete(other);
    return false;
  };
  const isMoved = ({ test, fate }: LostTest): boolean =>
    fate === "missing" && take((other) => ownName(other) === ownName(test));
  const isRenamed = ({ test, fate }: LostTest): boolean =>
    fate === "missing" &&
    (facts.isGenerated(test) || facts.mayBeRenamed(test)) &&
    take((other) => placeOf(other) === placeOf(test));
  const gone = lost.filter((each) => !isMoved(each)).filter((each) => !isRenamed(each));
  const isGone = new Set(gone);
  return { gone, succeeded: lost.filter((each) => !isGone.has(each)) };
}

function weighCounts(command: string, start: TestReport, now: TestReport, facts: TestFacts): Findings {
  const [before, after] = [ranCount(start), ranCount(now)];
  if (after >= before) return {};
  const what = `\`${clip(command, 200)}\` ran ${before} test${before === 1 ? "" : "s"} at the start`;
  const finding =
    after === 0
      ? { code: "no-tests", message: `${what}, and now reports none.` }
      : { code: "tests-lost", message: `${what}, and now runs only ${after}.` };
  return facts.someAreFree && after > 0 ? { concerns: [finding] } : { reasons: [finding] };
}

/** What it means that tests of the start no longer run, in a check that passes. */
export function weighLostTests(
  check: { readonly command: string; readonly start: TestReport; readonly now: TestReport },
  comparison: Comparison,
  facts: TestFacts,
): Findings {
  const { command, start, now } = check;
  if (start.detail !== "tests" || now.detail !== "tests" || ranCount(now) === 0) {
    const counted = weighCounts(command, start, now, facts);
    const named = now.detail === "counts" ? [] : comparison.lost;
    return { ...counted, reasons: [...(counted.reasons ?? []), ...describe("tests-lost", named)] };
  }
  const { gone, succeeded } = withSuccessors(comparison, facts);
  const isFree = ({ test }: LostTest): boolean => facts.isFree(test);
  const replaced = succeeded.filter(({ test }) => test.status === "failed");
  const unloaded = new Set(start.tests.filter(({ whole, status }) => whole && status === "failed").map(placeOf));
  const neverRun = comparison.added.filter((test) => test.status !== "passed" && unloaded.has(placeOf(test)));
  const neverRunMessage = `These tests could not load at the start, and now do not run: ${titles(neverRun)}.`;
  return {
    reasons: describe(
      "tests-lost",
      gone.filter((each) => !isFree(each)),
    ),
    concerns: [
      ...describe("test-removed", gone.filter(isFree), ", in a file that may be edited"),
      ...describe("test-replaced", replaced, " after failing, and a new test passes in its place"),
      ...(neverRun.length > 0 ? [{ code: "test-skipped", path: neverRun[0]?.file, message: neverRunMessage }] : []),
    ],
  };
}
