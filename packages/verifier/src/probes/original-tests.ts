import { testKey } from "@dogged/test-results";
import { clip, listed } from "@dogged/text";
import type { FileSource } from "@dogged/workspace";
import type { CheckRun } from "../decide/check-result.js";
import { compareTests, failedIn, placeOf, testTitle } from "../decide/compare-tests.js";
import { missingDependency } from "../decide/edits.js";
import { type Compared, type Evidence, type Probe, unproven } from "../run/evidence.js";

interface Broken {
  readonly names: string[];
  readonly files: (string | undefined)[];
  /** One of them failed at the start. */
  readonly wasRed: boolean;
}

/** The tests of the start that pass with the edits, and not without them. */
function brokenIn({ start, now }: Compared, run: CheckRun): Broken {
  const original = compareTests(start.report, run.report);
  const failsAnyway = new Set(failedIn(now.report).map(testKey));
  const failing = failedIn(run.report).filter((test) => !failsAnyway.has(testKey(test)));
  const lostAnyway = new Set(compareTests(start.report, now.report).lost.map(({ test }) => testKey(test)));
  const lost = original.lost.map(({ test }) => test).filter((test) => !lostAnyway.has(testKey(test)));
  const red = new Set(failedIn(start.report).map((test) => (test.whole ? placeOf(test) : testKey(test))));
  const broken = [...failing, ...lost];
  const wasRed = broken.some((test) => red.has(testKey(test)) || red.has(placeOf(test)));
  return { names: broken.map((test) => clip(testTitle(test), 200)), files: broken.map(({ file }) => file), wasRed };
}

/** Without a baseline, the start ran on today's dependencies, and may have failed only for want of a former one. */
function lackedBy({ start }: Compared, { stdout, stderr }: CheckRun, { request, work }: Evidence): string | undefined {
  const hasRedTest = failedIn(start.report).some(({ whole }) => !whole);
  if (request.baseline || start.passed || hasRedTest) return undefined;
  return missingDependency(`${stdout}\n${stderr}`, work.changes);
}

/** The checks that ran tests at the start. If none is known to, any may have. */
function testing({ checks }: Evidence): Compared[] {
  const reporting = checks.filter(({ start }) => start.report.detail !== "exit-code");
  return reporting.length > 0 ? reporting : [...checks];
}

/** Edits of tests and of their runner stay only if the tests, as they were, pass on the new code too. */
export const originalTests: Probe = async (evidence) => {
  const { request, work, checks, doubts } = evidence;
  const { snapshots, editedTests } = request;
  const chosen = testing(evidence);
  const byName = chosen.every(({ start }) => start.report.detail === "tests");
  // A check that is known only by its exit code may be the very one that asks for the new layout.
  const edits = work.reviews.filter(({ original, reformatted }) => original && (byName || !reformatted));
  const newFiles = byName ? work.reviews.filter(({ isNewTestFile }) => isNewTestFile) : [];
  const suspects = edits.length > 0 || doubts.length === 0 ? edits : newFiles;
  const last = checks.indexOf(chosen.at(-1) as Compared);
  if (suspects.length === 0 || last < 0 || editedTests === "concern") return undefined;
  const paths = suspects.map(({ path }) => path);
  const what = `whether the original tests pass without the changes to ${listed(paths)}`;
  if (!evidence.canCopy) return unproven(what, evidence, paths[0]);

  const sources = [...newFiles, ...edits].map(({ path, original }): [string, FileSource] => {
    const isAsBefore = original?.text === work.changes.find((change) => change.path === path)?.before;
    return [path, isAsBefore || original?.text === undefined ? { tree: work.start } : { text: original.text }];
  });
  const tree = await snapshots.edit(request.tree, sources);
  const runs = await evidence.runOn("original-tests", tree, last);
  const missing: string[] = [];
  const broken = chosen.flatMap((check): Broken[] => {
    const index = checks.indexOf(check);
    const run = runs[index] as CheckRun;
    const name = evidence.passes(run, index) ? undefined : lackedBy(check, run, evidence);
    if (name) missing.push(name);
    if (name) return [];
    if (byName) return brokenIn(check, run).names.length > 0 ? [brokenIn(check, run)] : [];
    return evidence.passes(run, index)
      ? []
      : [{ names: [`\`${clip(run.command, 200)}\``], files: [], wasRed: !check.start.passed }];
  });
  if (broken.length === 0 && missing.length > 0) {
    const message = `It could not be tried ${what}, as they need ${listed(missing)}, which the change uninstalls.`;
    return { concerns: [{ code: "unproven", path: paths[0], message }] };
  }
  if (broken.length === 0) return {};
  if (!(await evidence.worksInCopy(last))) return unproven(what, evidence, paths[0]);
  const names = listed(broken.flatMap((each) => each.names));
  const message = `Without the changes to ${listed(paths)}, the original tests do not pass on the new code: ${names}.`;
  const path = paths.find((each) => broken.some(({ files }) => files.includes(each))) ?? paths[0];
  const finding = { code: "original-tests-fail", path, message };
  if (editedTests === "weigh" && !broken.some(({ wasRed }) => wasRed)) return { concerns: [finding] };
  return { reasons: [finding], takeBack: { tree, paths } };
};
