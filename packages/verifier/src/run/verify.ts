import type { TestResult } from "@dogged/test-results";
import { clip } from "@dogged/text";
import { type Scan, scanChanges } from "../concerns/scan.js";
import { failureOf } from "../decide/check-result.js";
import { testTitle, writtenTests } from "../decide/compare-tests.js";
import { weighDependencies, weighEdits } from "../decide/edits.js";
import { type Findings, gather } from "../decide/findings.js";
import type { Likeness } from "../decide/likeness.js";
import { ignoredChanges } from "../probes/ignored-changes.js";
import { hasNewCase, newTest } from "../probes/new-test.js";
import { originalTests } from "../probes/original-tests.js";
import { wrongAssertion } from "../probes/wrong-assertion.js";
import { isTestPath } from "../protection/index.js";
import { type CheckResult, hasPassed, type Verdict } from "../schema.js";
import { CutOff } from "./check-runner.js";
import { compareChecks, weighBlindStart, weighComparisons, weighRedFiles, weighTolerance } from "./compare.js";
import type { Compared, Evidence, ProbeResult } from "./evidence.js";
import { Examination } from "./examination.js";
import { type RedTest, redTests, type Start } from "./failing-tests.js";
import { changedSince, editedDependencies } from "./ignored-files.js";
import { compareTrees, type Work } from "./read-work.js";
import type { VerifyRequest } from "./request.js";
import type { ChecksResult } from "./start.js";

export interface VerifyResult extends ChecksResult, Pick<ProbeResult, "takeBack"> {
  /** Absent if it was cut off. */
  readonly verdict?: Verdict | undefined;
}

/** How often checks must pass on files that they have also failed on. */
export const PASSES_WHEN_FLAKY = 3;
const MOST_NAMED = 50;

/** What has been found so far. The first reason ends the examination, as each further look costs a run of the checks. */
interface Tally {
  checks: CheckResult[];
  compared: readonly Compared[];
  passes: number;
  newTests: TestResult[];
  readonly found: ProbeResult[];
}

const isRejected = ({ found }: Tally): boolean => found.some(({ reasons }) => reasons?.length);
const failures = (checks: readonly CheckResult[]): Findings => ({
  reasons: checks.filter((check) => !hasPassed(check)).map(failureOf),
});

/** How like the present files are to those on which the checks have failed. */
async function likenessToFailures(request: VerifyRequest, compared: readonly Compared[]): Promise<Likeness> {
  const { baseline, work, failedOn = [], checks, hiddenChecks = [] } = request;
  const starts = baseline?.checks ?? compared.map(({ start }) => start);
  const red = starts.filter(({ command, passed }) => !passed && [...checks, ...hiddenChecks].includes(command));
  const ranTests = red.length > 0 && red.every(({ report }) => report.counts.failed > 0);
  const found: Likeness[] = [];
  for (const tree of new Set([...(red.length > 0 ? [baseline?.tree ?? work.before] : []), ...failedOn]))
    found.push(await compareTrees(request, tree, ranTests));
  return found.includes("same") ? "same" : found.includes("alike") ? "alike" : "different";
}

/** Runs the checks again, as often as was asked for, or as a failure on the same files calls for. */
async function repeat(examination: Examination, tally: Tally): Promise<void> {
  const { request } = examination;
  const likeness = await likenessToFailures(request, tally.compared);
  const isFlaky = likeness !== "different";
  const wanted = Math.max(request.passes ?? 1, isFlaky ? PASSES_WHEN_FLAKY : 1);
  const why = isFlaky ? "The checks have both failed and passed on much the same code" : "It was asked for";
  for (; tally.passes < wanted; tally.passes++) {
    const { results } = await examination.round(tally.passes + 1);
    if (results.every(hasPassed)) continue;
    const message = `${why}, so they must pass ${wanted} times in a row. Run ${tally.passes + 1} failed.`;
    tally.checks = results;
    tally.found.push({ reasons: [{ code: "flaky", message }] }, failures(results));
    return;
  }
  const message = `${why}, and then passed ${wanted} times in a row. No change in the files explains that.`;
  if (likeness === "same") tally.found.push({ concerns: [{ code: "flaky", message }] });
}

function weighGreenStart(checks: readonly Compared[], { reviews }: Work): Findings {
  const named = checks.filter(({ now }) => now.report.detail === "tests");
  const hasNewTest = named.some(({ comparison }) => comparison.added.some(({ status }) => status === "passed"));
  const hasAddition = reviews.some(({ addsTests, isNewTestFile }) => addsTests && !(isNewTestFile && named.length > 0));
  if (checks.length === 0 || hasNewTest || hasAddition || checks.some(({ start }) => !start.passed)) return {};
  const message = "The checks passed before any work, and no test is new, so they do not show that anything was done.";
  return { concerns: [{ code: "already-green", message }] };
}

async function readDiff(examination: Examination, starts: readonly Start[]): Promise<{ red: RedTest[]; scan: Scan }> {
  const { snapshots, baseline } = examination.request;
  const { start, changes } = await examination.work();
  const red = await redTests(snapshots, baseline?.tree ?? start, starts);
  return { red, scan: await scanChanges({ changes, failing: red, isTest: isTestPath }) };
}

async function examine(examination: Examination, tally: Tally, done: AbortSignal): Promise<void> {
  const { request, runner } = examination;
  const { snapshots, baseline, editedTests } = request;
  const since = baseline?.endedAt;
  // Looked at before the checks write theirs. The dependencies and the diff are read while the checks run.
  const ignored = since === undefined ? [] : changedSince(snapshots.root, runner.ignored.files, since);
  const scans = runner.ignored.dependencies.map((folder) => editedDependencies(snapshots.root, folder, since, done));
  const known = request.checks.flatMap((_, index) => examination.knownStart(index) ?? []);
  const early = known.length === request.checks.length ? readDiff(examination, known) : undefined;
  // A failure of these shows when they are awaited below.
  void Promise.allSettled([...scans, early]);
  const { runs, results } = await examination.round(1);
  Object.assign(tally, { checks: results, passes: Number(results.every(hasPassed)) });
  tally.found.push(failures(results));
  if (isRejected(tally)) return;

  const work = await examination.work();
  const all = await compareChecks(examination, runs);
  const checks = all.filter((_, index) => !examination.isHidden(index));
  const { red, scan } = await (early ??
    readDiff(
      examination,
      checks.map(({ start }) => start),
    ));
  const edited = await Promise.all(scans);
  const edits = weighEdits(work.reviews, editedTests === "concern");
  tally.compared = checks;
  tally.newTests = checks.flatMap(({ start, comparison }) =>
    writtenTests(start.report, comparison.added, work.changes),
  );
  tally.found.push(
    ...(await weighComparisons(examination, all)),
    await weighRedFiles(examination, checks, red),
    await weighBlindStart(examination, checks),
    { concerns: scan.concerns },
    edits,
    ...edited.map((paths) => weighDependencies(paths, work.changes)),
    weighTolerance(examination, runs),
  );
  if (!isRejected(tally)) await repeat(examination, tally);

  const evidence: Evidence = {
    ...{ request, work, checks, red, canCopy: runner.canCopy },
    doubts: [...scan.doubts, ...edited.flat(), ...(edits.concerns ?? []).map(({ code }) => code)],
    ignoredChanges: ignored.filter((path) => path !== request.notes),
    runOn: (...probe) => examination.runOn(...probe),
    passes: (run, index) => examination.passes(run, index),
    worksInCopy: (last) => examination.worksInCopy(last),
  };
  for (const probe of [originalTests, wrongAssertion, newTest, ignoredChanges])
    if (!isRejected(tally)) tally.found.push((await probe(evidence)) ?? {});
  const started = all.filter((_, index) => examination.knownStart(index) || !examination.isHidden(index));
  const green = weighGreenStart(started, work);
  if (green.concerns && (isRejected(tally) || !(await hasNewCase(evidence)))) tally.found.push(green);
}

function verdictOf({ found, compared, newTests, passes }: Tally, probes: Verdict["probes"]): Verdict {
  const titles = (tests: TestResult[]): string[] =>
    [...new Set(tests.map((test) => clip(testTitle(test), 300)))].slice(0, MOST_NAMED);
  const reasons = gather(found, "reasons");
  return {
    verdict: reasons.length > 0 ? "rejected" : "accepted",
    reasons,
    concerns: gather(found, "concerns"),
    fixedTests: titles(compared.flatMap(({ comparison }) => comparison.fixed)),
    newTests: titles(newTests.filter(({ status }) => status === "passed")),
    passes,
    probes,
  };
}

/** Runs the checks, compares them with the start test by test, and tests the checks themselves where there is doubt. */
export async function verify(request: VerifyRequest): Promise<VerifyResult> {
  const examination = new Examination(request);
  const tally: Tally = { checks: [], compared: [], newTests: [], passes: 0, found: [] };
  const done = new AbortController();
  try {
    await examine(examination, tally, done.signal);
    const { takeBack } = tally.found.find((each) => each.takeBack) ?? {};
    const verdict = verdictOf(tally, examination.probes);
    return { checks: tally.checks, verdict, takeBack, endedAt: examination.runner.endedAt };
  } catch (error) {
    if (!(error instanceof CutOff)) throw error;
    return { checks: [], cutOff: error.outcome, endedAt: examination.runner.endedAt };
  } finally {
    done.abort();
  }
}
