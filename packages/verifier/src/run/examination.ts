import { type CheckRun, concealed, resultOf, toleratedIn } from "../decide/check-result.js";
import { type CheckResult, hasPassed, type Verdict } from "../schema.js";
import { CheckRunner } from "./check-runner.js";
import type { Start } from "./failing-tests.js";
import { readWork, type Work } from "./read-work.js";
import type { VerifyRequest } from "./request.js";
import { startOf } from "./start.js";

const UNKNOWN: Start["report"] = {
  detail: "exit-code",
  runners: [],
  tests: [],
  counts: { passed: 0, failed: 0, skipped: 0 },
};

/** One run of all the checks. The hidden ones come last, and only if the others have passed. */
export interface Round {
  readonly runs: CheckRun[];
  readonly results: CheckResult[];
}

/** The commands of one verification, and what they have said so far. Each thing is run or read once at most. */
export class Examination {
  readonly runner: CheckRunner;
  readonly probes: Verdict["probes"] = [];
  private readonly commands: readonly string[];
  private reading: Promise<Work> | undefined;
  private readonly restarted = new Map<string, Start>();
  private readonly controls = new Map<number, boolean>();

  constructor(readonly request: VerifyRequest) {
    this.runner = new CheckRunner(request);
    this.commands = [...request.checks, ...(request.hiddenChecks ?? [])];
  }

  work(): Promise<Work> {
    this.reading ??= readWork(this.request);
    return this.reading;
  }

  isHidden(index: number): boolean {
    return index >= this.request.checks.length;
  }

  /** What the check at `index` said at the start, if that is known without running anything. */
  knownStart(index: number): Start | undefined {
    const command = this.commands[index] ?? "";
    return this.restarted.get(command) ?? this.request.baseline?.checks.find((start) => start.command === command);
  }

  /** What the checks up to `last` say of the present files without the work. */
  async restart(last: number): Promise<void> {
    const commands = this.commands.slice(0, last + 1);
    if (!this.runner.canCopy || commands.every((command) => this.restarted.has(command))) return;
    const name = `${this.isHidden(last) ? "hidden-" : ""}start-to-${last + 1}`;
    const runs = await this.runOn(name, (await this.work()).start, last);
    for (const run of runs) this.restarted.set(run.command, startOf(run, this.request));
  }

  /** The starts of these runs. A hidden check that names no tests is not worth a run for that. */
  async starts(runs: readonly CheckRun[]): Promise<Start[]> {
    const isWanted = ({ report }: CheckRun, index: number): boolean =>
      !this.knownStart(index) && (!this.isHidden(index) || report.runners.length > 0);
    await this.restart(runs.findLastIndex(isWanted));
    return runs.map(({ command }, index) => this.knownStart(index) ?? { command, passed: false, report: UNKNOWN });
  }

  resultOf(run: CheckRun, index: number): CheckResult {
    const tolerated = toleratedIn(run.report, this.knownStart(index)?.report, this.request.allowFailing ?? []);
    const result = resultOf(run, this.runner.directory, tolerated);
    return this.isHidden(index) ? concealed(result, index - this.request.checks.length) : result;
  }

  /** Runs the checks on the present files, for the first time or again. */
  async round(number: number): Promise<Round> {
    const { checks, hiddenChecks = [], allowFailing, inCopy, tree } = this.request;
    const { suffix, env } = this.runner.roundOf(number);
    const runs: CheckRun[] = [];
    const results = (): CheckResult[] => runs.map((run, index) => this.resultOf(run, index));
    for (const [name, commands] of Object.entries({ check: checks, hidden: hiddenChecks })) {
      if (commands.length === 0 || !results().every(hasPassed)) continue;
      // A new copy lacks what the earlier checks have built.
      const all = [...runs.map(({ command }) => command), ...commands];
      if (inCopy) runs.push(...(await this.runner.inCopy(name + suffix, all, tree)).slice(runs.length));
      else runs.push(...(await this.runner.inPlace(name + suffix, commands, env)));
      if (allowFailing?.length && !results().every(hasPassed)) await this.starts(runs);
    }
    return { runs, results: results() };
  }

  async runOn(name: string, tree: string, last: number, without?: string[]): Promise<CheckRun[]> {
    const runs = await this.runner.inCopy(name, this.commands.slice(0, last + 1), tree, without);
    const passed = runs.every((run, index) => this.passes(run, index));
    this.probes.push({ name, passed, durationMs: runs.reduce((sum, { durationMs }) => sum + durationMs, 0) });
    return runs;
  }

  passes(run: CheckRun | undefined, index: number): boolean {
    return run !== undefined && hasPassed(this.resultOf(run, index));
  }

  async worksInCopy(last: number): Promise<boolean> {
    if (!this.request.inCopy && !this.controls.has(last)) {
      const runs = await this.runOn(`unchanged-to-${last + 1}`, this.request.tree, last);
      this.controls.set(last, this.passes(runs[last], last));
    }
    return this.controls.get(last) ?? true;
  }
}
