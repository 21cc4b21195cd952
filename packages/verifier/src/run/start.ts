import { clipTail } from "@dogged/text";
import { type CheckRun, concealed, resultOf, toleratedIn } from "../decide/check-result.js";
import { type Baseline, type CheckResult, hasPassed } from "../schema.js";
import { CheckRunner, type CheckSetting, CutOff } from "./check-runner.js";
import type { Start } from "./failing-tests.js";

/** What came of running the checks. With `cutOff`, it says nothing, and should be done again. */
export interface ChecksResult {
  /** Hidden checks come last, and only if the others have passed. */
  readonly checks: CheckResult[];
  readonly cutOff?: "cancelled" | "lost" | undefined;
  readonly endedAt: number;
}

/** A run of a check as its own start, in which every failure that `allowFailing` names is tolerated. */
function resultAtStart(run: CheckRun, directory: string, { allowFailing = [] }: CheckSetting): CheckResult {
  return resultOf(run, directory, toleratedIn(run.report, run.report, allowFailing));
}

export function startOf(run: CheckRun, setting: CheckSetting): Start {
  const { command, report, stdout, stderr } = run;
  const passed = hasPassed(resultAtStart(run, "", setting));
  const output = passed || report.detail === "tests" ? undefined : clipTail(`${stdout}\n${stderr}`, 8000);
  return { command, passed, report, output };
}

/**
 * Runs the checks before any work. Add the id of the files as they then are to `baseline`, and give that to `verify`.
 * Where green checks would end the matter, `rounds` asks for that many passes in a row. The last round is the result.
 */
export async function runBaseline(
  setting: CheckSetting,
  rounds: number = 1,
): Promise<ChecksResult & { baseline?: Omit<Baseline, "tree"> }> {
  const runner = new CheckRunner(setting);
  const results = (runs: CheckRun[]): CheckResult[] => runs.map((run) => resultAtStart(run, runner.directory, setting));
  try {
    for (let number = 1; ; number++) {
      const { suffix, env } = runner.roundOf(number);
      const shown = await runner.inPlace(`check${suffix}`, setting.checks, env);
      const due = results(shown).every(hasPassed) ? (setting.hiddenChecks ?? []) : [];
      const hidden = await runner.inPlace(`hidden${suffix}`, due, env);
      const checks = [...results(shown), ...results(hidden).map(concealed)];
      if (number < rounds && checks.every(hasPassed)) continue;
      const { endedAt } = runner;
      const starts = [...shown, ...hidden].map((run) => startOf(run, setting));
      return { checks, endedAt, baseline: { endedAt, checks: starts } };
    }
  } catch (error) {
    if (error instanceof CutOff) return { checks: [], cutOff: error.outcome, endedAt: runner.endedAt };
    throw error;
  }
}
