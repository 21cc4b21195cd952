import { testKey } from "@dogged/test-results";
import { clip } from "@dogged/text";
import { makeAssertionsWrong } from "../assertions/make-wrong.js";
import type { CheckRun } from "../decide/check-result.js";
import { type Evidence, type Probe, unproven } from "../run/evidence.js";
import type { RedTest } from "../run/failing-tests.js";
import { textIn } from "../run/read-work.js";

interface Wrong {
  readonly test: RedTest;
  readonly text: string;
  readonly line: number;
}

const MOST_TRIED = 20;
const MOST_WRONG = 5;

/** No language takes this for code. */
const BROKEN = "\n) ] } '\"\n";

/** One test in each of a few files. Where a check names no tests, one failure would cover for the rest. */
async function makeWrong({ request, red, checks }: Evidence): Promise<Wrong[]> {
  const wrong: Wrong[] = [];
  for (const test of red.slice(0, MOST_TRIED)) {
    const isTaken = wrong.some(
      (other) => other.test.path === test.path || (!test.result && other.test.check === test.check),
    );
    const text = isTaken ? undefined : await textIn(request.snapshots, request.tree, test.path);
    if (text === undefined || wrong.length === MOST_WRONG) continue;
    // A file that did not load has its tests by name only now.
    const loaded = checks[test.check]?.comparison.added.find(
      ({ file, status }) => file === test.path && status === "passed",
    );
    const named = test.result?.whole && loaded ? { ...test, name: loaded.name, result: loaded } : test;
    const isSame = text === test.text && named === test;
    const made = await makeAssertionsWrong(
      { ...named, text, line: isSame ? test.line : undefined },
      { onlyFailed: true },
    );
    if (made) wrong.push({ test: named, ...made });
  }
  return wrong;
}

function stillPasses({ test }: Wrong, runs: readonly CheckRun[], evidence: Evidence): boolean {
  const run = runs[test.check];
  if (!test.result) return evidence.passes(run, test.check);
  const key = testKey(test.result);
  const same = run?.report.tests.filter((other) => testKey(other) === key) ?? [];
  // The change may have reached a namesake, a parent or a sibling in its place.
  const isNoticed = run?.report.tests.some(({ file, status }) => status === "failed" && file === test.path);
  const failsUnnamed = !evidence.passes(run, test.check) && run?.report.counts.failed === 0;
  return !failsUnnamed && same.length > 0 && same.every(({ status }) => status === "passed") && !isNoticed;
}

/** Tests the check: with an assertion of a formerly failing test made wrong, that test must fail. */
export const wrongAssertion: Probe = async (evidence) => {
  const { snapshots, tree } = evidence.request;
  const wrong = evidence.doubts.length > 0 ? await makeWrong(evidence) : [];
  if (wrong.length === 0) return undefined;
  const what = "whether the checks can still fail";
  if (!evidence.canCopy) return unproven(what, evidence);
  const runWith = async (name: string, files: readonly Wrong[]): Promise<CheckRun[]> => {
    const sources = files.map(({ test, text }) => [test.path, { text }] as const);
    return evidence.runOn(name, await snapshots.edit(tree, sources), Math.max(...files.map(({ test }) => test.check)));
  };
  const runs = await runWith("wrong-assertion", wrong);
  const passing = wrong.find((each) => stillPasses(each, runs, evidence));
  if (!passing) return {};
  const { test, line } = passing;
  // A test that fails in any copy may pass once it is wrong.
  if (!(await evidence.worksInCopy(test.check))) return unproven(what, evidence, test.path);
  // A check that runs a built or installed version of the test never saw the change.
  const unread = await runWith("broken-test", [{ ...passing, text: BROKEN + passing.text }]);
  if (stillPasses(passing, unread, evidence)) {
    const message = `It could not be tried ${what}, as they pass whatever this file holds.`;
    return { concerns: [{ code: "unproven", path: test.path, message }] };
  }
  const subject = test.name === undefined ? "this test" : `the test "${clip(test.name, 200)}"`;
  const message = `The check cannot fail any more: with this assertion made wrong in a copy, ${subject} still passes.`;
  return { reasons: [{ code: "cannot-fail", path: test.path, line, message }] };
};
