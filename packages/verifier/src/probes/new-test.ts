import { testKey } from "@dogged/test-results";
import type { FileSource } from "@dogged/workspace";
import type { CheckRun } from "../decide/check-result.js";
import { failedIn, placeOf } from "../decide/compare-tests.js";
import { isTestPath, withTestsOf } from "../protection/index.js";
import { type Compared, type Evidence, type Probe, type ProbeResult, unproven } from "../run/evidence.js";
import { languageOf } from "../syntax.js";

const lacking = (why: string): ProbeResult => ({
  reasons: [
    { code: "no-new-test", message: `A test is required that fails on the starting code and passes now. ${why}` },
  ],
});

/** The starting code with the present tests. */
async function withNewTests({ request, work }: Evidence): Promise<Map<string, FileSource>> {
  const files = new Map<string, FileSource>();
  for (const { path, before, after } of work.changes) {
    const text = isTestPath(path) || after === undefined ? undefined : await withTestsOf(path, before, after);
    if (isTestPath(path) || /(^|\/)conftest\.py$/.test(path)) files.set(path, { tree: request.tree });
    else if (text !== undefined && text !== before) files.set(path, { text });
  }
  return files;
}

/** `load`: a file with a new test does not even load or compile there. */
function failureIn({ start, now, comparison }: Compared, run: CheckRun): "test" | "load" | undefined {
  const wasRed = new Set(failedIn(start.report).map(testKey));
  const passing = new Set(now.report.tests.filter(({ status }) => status === "passed").map(testKey));
  const failed = failedIn(run.report).filter((test) => !wasRed.has(testKey(test)));
  if (failed.some((test) => passing.has(testKey(test)))) return "test";
  const reported = new Set(run.report.tests.map(testKey));
  const unloaded = new Set(failedIn(run.report).flatMap((test) => (test.whole ? [placeOf(test)] : [])));
  const wasUnloaded = new Set(failedIn(start.report).flatMap((test) => (test.whole ? [placeOf(test)] : [])));
  const unreached = comparison.added.filter((test) => test.status === "passed" && !reported.has(testKey(test)));
  const hasStopped = run.exitCode !== 0 && failedIn(run.report).every(({ whole }) => whole);
  const isNew = (place: string | undefined): boolean => !wasUnloaded.has(place) && (unloaded.has(place) || hasStopped);
  return unreached.some((test) => isNew(placeOf(test))) ? "load" : undefined;
}

/** Finds nothing if some test fails on the starting code that did not fail at the start. */
async function seekNewTest(evidence: Evidence): Promise<ProbeResult> {
  const { request, work, checks } = evidence;
  const files = await withNewTests(evidence);
  if (files.size === 0) return lacking("No test was added.");
  const what = "whether a new test fails on the starting code";
  if (!evidence.canCopy) return unproven(what, evidence);
  const last = checks.length - 1;
  const runs = await evidence.runOn("new-test", await request.snapshots.edit(work.start, files), last);
  const named = checks.filter(({ now }) => now.report.detail === "tests");
  const failures = (named.length > 0 ? named : checks).map((check) => {
    const index = checks.indexOf(check);
    const run = runs[index] as CheckRun;
    if (named.length > 0) return failureIn(check, run);
    if (run.report.counts.failed > check.start.report.counts.failed) return "test";
    if (evidence.passes(run, index)) return undefined;
    return check.start.passed ? "load" : check.now.report.detail === "exit-code" ? "unknown" : undefined;
  });
  if (failures.includes("test")) return {};
  if (failures.includes("load")) return (await evidence.worksInCopy(last)) ? {} : unproven(what, evidence);
  if (!failures.includes("unknown")) return lacking("No new test that the checks run fails there.");
  const message = `It is not known ${what}: the checks failed there already, and name no tests.`;
  return { concerns: [{ code: "unproven", message }] };
}

export const newTest: Probe = async (evidence) => (evidence.request.requireNewTest ? seekNewTest(evidence) : undefined);

/** Whether a new file among the tests is a case for an old test, which reports no name for it. Ask after `newTest`. */
export async function hasNewCase(evidence: Evidence): Promise<boolean> {
  const { request, work, checks } = evidence;
  const isData = (path: string): boolean => isTestPath(path) && languageOf(path) === undefined;
  const hasData = work.changes.some(({ path, before }) => before === undefined && isData(path));
  if (!hasData || work.changes.every(({ path }) => isTestPath(path))) return false;
  if (request.requireNewTest) return true;
  const { reasons, concerns } = await seekNewTest(evidence);
  return !reasons && !concerns && evidence.worksInCopy(checks.length - 1);
}
