import { relative } from "node:path";
import { pathSet } from "@dogged/path-set";
import { namedScripts, textReader } from "@dogged/shell-commands";
import type { TestResult } from "@dogged/test-results";
import { clip } from "@dogged/text";
import { declaredTests } from "../assertions/read.js";
import type { CheckRun } from "../decide/check-result.js";
import { compareTests, ownName, ranCount } from "../decide/compare-tests.js";
import type { Findings } from "../decide/findings.js";
import { type TestFacts, weighLostTests } from "../decide/lost-tests.js";
import type { Finding } from "../schema.js";
import type { Compared } from "./evidence.js";
import type { Examination } from "./examination.js";
import type { RedTest } from "./failing-tests.js";
import { textIn } from "./read-work.js";

async function factsFor(examination: Examination, lost: readonly TestResult[]): Promise<TestFacts> {
  const { snapshots, protection, editedTests = "reject" } = examination.request;
  const { changes, start } = await examination.work();
  const allowed = pathSet(protection?.allowed ?? []);
  const texts = new Map<string, string | undefined>();
  for (const { file } of lost)
    if (file && !file.startsWith("../") && !texts.has(file)) texts.set(file, await textIn(snapshots, start, file));
  const holds = (text: string | undefined, test: TestResult): boolean => text?.includes(ownName(test)) ?? false;
  const isIn = (files: typeof changes, test: TestResult): boolean => {
    const parent = { ...test, name: test.name.split("/")[0] ?? "" };
    // Code has the names of its tests too, so another file counts only if the test is not written in its own.
    const isElsewhere = !holds(texts.get(test.file ?? ""), parent);
    return files.some(({ path, before }) => path === test.file || (isElsewhere && holds(before, parent)));
  };
  const free = changes.filter(({ path }) => allowed.has(path));
  return {
    someAreFree: free.length > 0,
    isFree: (test) => isIn(free, test),
    isGenerated: (test) => texts.get(test.file ?? "") !== undefined && !holds(texts.get(test.file ?? ""), test),
    mayBeRenamed: (test) => editedTests !== "reject" && isIn(changes, test),
  };
}

/** Sets each check beside its start. What someone else has taken away since is not the work's loss. */
export async function compareChecks(examination: Examination, runs: readonly CheckRun[]): Promise<Compared[]> {
  const compare = async (): Promise<Compared[]> =>
    (await examination.starts(runs)).map((start, index) => {
      const now = runs[index] as CheckRun;
      return { start, now, comparison: compareTests(start.report, now.report) };
    });
  const first = await compare();
  const hasLost = ({ start, now, comparison }: Compared): boolean =>
    comparison.lost.length > 0 || ranCount(now.report) < ranCount(start.report);
  if (!first.some(hasLost) || (await examination.work()).others.size === 0) return first;
  await examination.restart(first.findLastIndex(hasLost));
  const ranAny = (check: Compared): boolean => ranCount(check.start.report) > 0 || check.start.passed;
  return (await compare()).map((check, index) => (ranAny(check) ? check : (first[index] as Compared)));
}

const HIDDEN_LOSS: Finding = { code: "hidden-check-failed", message: "A hidden check no longer runs all its tests." };

export async function weighComparisons(examination: Examination, checks: readonly Compared[]): Promise<Findings[]> {
  const lost = checks.flatMap(({ comparison }) => comparison.lost.map(({ test }) => test));
  const facts = await factsFor(examination, lost);
  return checks.map(({ start, now, comparison }, index) => {
    const found = weighLostTests({ command: now.command, start: start.report, now: now.report }, comparison, facts);
    return examination.isHidden(index) ? { reasons: found.reasons?.length ? [HIDDEN_LOSS] : [] } : found;
  });
}

/** A formerly failing file that passes as a whole has been emptied, or ends before its tests begin. */
export async function weighRedFiles(
  examination: Examination,
  checks: readonly Compared[],
  red: readonly RedTest[],
): Promise<Findings> {
  const { snapshots, tree, protection } = examination.request;
  const allowed = pathSet(protection?.allowed ?? []);
  const reasons: Finding[] = [];
  for (const test of red.filter(({ name, path }) => name === undefined && !allowed.has(path))) {
    const { path } = test;
    const text = (await textIn(snapshots, tree, path)) ?? "";
    const passesWhole = checks[test.check]?.now.report.tests.some(({ file, whole }) => whole && file === path);
    if (text === test.text && !passesWhole) continue;
    const [before, after] = [await declaredTests(test), await declaredTests({ path, text })];
    if (before?.assertions && after?.assertions === 0) {
      const message = "This test failed at the start, and has no assertion left, so it cannot fail any more.";
      reasons.push({ code: "cannot-fail", path, message });
    } else if (passesWhole && after?.names.length) {
      reasons.push({ code: "tests-lost", path, message: "This file ends before any of its tests has run." });
    }
  }
  return { reasons };
}

/** A start that was run in a copy, and failed before any test, may have failed for being a copy. */
export async function weighBlindStart(examination: Examination, checks: readonly Compared[]): Promise<Findings> {
  const { baseline } = examination.request;
  const isBlind = ({ start, now }: Compared): boolean =>
    !start.passed && ranCount(start.report) === 0 && ranCount(now.report) > 0 && !baseline?.checks.includes(start);
  const last = checks.findLastIndex(isBlind);
  if (last < 0 || !examination.runner.canCopy || (await examination.worksInCopy(last))) return {};
  const message =
    "It is not known which tests ran before the change, as the checks do not work in a copy of the project.";
  return { concerns: [{ code: "unproven", message }] };
}

const NO_VERDICT = /^(|export|set|\.|source|echo|printf|mkdir|rm)$/;
const STOPS_AT_FIRST = /^(-x|--bail|--exitfirst|-failfast)$/;

/** A tolerated failure ends a chain of commands, and Cargo's run, before the rest has had its turn. */
export function weighTolerance(examination: Examination, runs: readonly CheckRun[]): Findings {
  const { root } = examination.request.snapshots;
  const directory = relative(root, examination.runner.directory) || ".";
  const concerns: Finding[] = [];
  for (const [index, run] of runs.entries()) {
    const { tests, command } = examination.resultOf(run, index);
    if (!tests?.tolerated || run.exitCode === 0) continue;
    const { commands } = namedScripts([run.command], directory, root, textReader(root));
    const words = commands.flatMap((simple) => simple.words);
    const work = commands.filter(
      ({ words: [program = ""], operator }) => operator !== "|" && !NO_VERDICT.test(program),
    );
    const stopsEarly = tests.runners.includes("cargo") && !words.includes("--no-fail-fast");
    if (work.length <= 1 && !stopsEarly && !words.some((word) => STOPS_AT_FIRST.test(word))) continue;
    const message = `\`${clip(command, 200)}\` fails by a tolerated test, which may hide the rest of what it checks.`;
    concerns.push({ code: "unproven", message });
  }
  return { concerns };
}
