import { PROGRAM } from "@dogged/errors";
import { hasPassed } from "@dogged/verifier/schema";
import { DEFAULT_LIMITS } from "../contracts/limits.js";
import type { StepType } from "../contracts/step-type.js";
import { readSnapshots } from "../run/read.js";
import { topRunId } from "../store/run-ids.js";
import type { Objection } from "../verify/recheck.js";
import { identityOf, staleIn } from "../verify/verified.js";
import { baselineStep, type CheckTerms, type Start } from "./baseline-step.js";
import { type Progress, type TaskRun, WITHDRAWN } from "./progress.js";
import { runTask } from "./run-task.js";
import { snapshotStep } from "./snapshot-step.js";
import type { Task, TaskFailure, TaskResult } from "./task.js";
import { type Judged, type VerdictInput, verdictStep } from "./verdict-step.js";

/** What a task's work is judged by. The project's `protect` and `allowEdit` are added. */
export interface TaskCheck extends Omit<CheckTerms, "protect" | "allowEdit" | "setup"> {
  readonly protect?: readonly string[] | undefined;
  readonly allowEdit?: readonly string[] | undefined;
  /** The `step` of earlier tasks whose changes belong to the work, oldest first. The first one's baseline is kept. */
  readonly earlier?: readonly string[] | undefined;
}

export function failureOfObjection({ reason, message }: Objection, { state }: TaskRun): TaskFailure {
  const id = topRunId(state.id);
  if (reason === "withdrawn") return WITHDRAWN;
  if (reason === "failed") return { category: "check-failed", message, hint: `${PROGRAM} logs ${id}` };
  return { category: "crashed", message, hint: `Mend the cause, then: ${PROGRAM} resume ${id}` };
}

/** The results that a step has on record, oldest first. */
async function recorded<In, Result>(run: TaskRun, step: string, type: StepType<In, Result>): Promise<Result[]> {
  const results: Result[] = [];
  for (let attempt = 1; run.finishedAt({ step, attempt }) !== undefined; attempt++)
    results.push(await run.step({ step, attempt }, type, undefined as In));
  return results;
}

const redTrees = (verdicts: readonly Judged[]): string[] =>
  verdicts.flatMap(({ checks, footprint }) => (footprint && !checks.every(hasPassed) ? footprint.before : []));

/** The baseline and the verdicts of one task, live or in replay. */
export class Judging {
  start: Start | undefined;
  private readonly progress: Progress;
  private readonly terms: CheckTerms;
  private readonly earlier: readonly string[];
  private readonly attempts = new Map<string, number>();
  private readonly failedOn: string[] = [];

  constructor(progress: Progress, { earlier = [], protect = [], allowEdit = [], ...terms }: TaskCheck) {
    const { defaults } = progress.run.host;
    this.progress = progress;
    this.earlier = earlier;
    this.terms = {
      ...terms,
      setup: progress.setup,
      protect: [...(defaults.protect ?? []), ...protect],
      allowEdit: [...(defaults.allowEdit ?? []), ...allowEdit],
    };
  }

  /** Takes over what the earlier tasks have found. */
  async recall(): Promise<void> {
    const { run } = this.progress;
    for (const task of this.earlier) {
      this.start ??= (await recorded(run, `${task}~baseline`, baselineStep)).find(({ objection }) => !objection);
      this.failedOn.push(...redTrees(await recorded(run, `${task}~verdict`, verdictStep)));
    }
  }

  /** Runs the checks before any work, unless an earlier task has, or the work has begun without that. */
  async begin(): Promise<TaskFailure | undefined> {
    const { progress } = this;
    // A worktree is new for each task, and has none of the earlier ones' changes.
    if (!progress.task.isolate) await this.recall();
    if (this.start || (progress.hasBegun(progress.ref(1)) && !progress.hasBegun(progress.ref(1, "baseline")))) return;
    this.start = await this.conclusive("baseline", baselineStep, this.place);
    return this.start.objection && failureOfObjection(this.start.objection, progress.run);
  }

  async verdict(work: Pick<VerdictInput, "tasks" | "stretches" | "takesBack">): Promise<Judged> {
    const input = { ...this.place, ...work, start: this.start, failedOn: [...this.failedOn] };
    const judged = await this.conclusive("verdict", verdictStep, input);
    this.failedOn.push(...redTrees([judged]));
    return judged;
  }

  private get place(): Pick<VerdictInput, "terms" | "root" | "isolated"> {
    return { terms: this.terms, root: this.progress.cwd, isolated: Boolean(this.progress.task.isolate) };
  }

  /** Makes attempts of the step until one is not cut off, or too many were lost. */
  private async conclusive<In, Result extends { objection?: Objection | undefined }>(
    name: string,
    type: StepType<In, Result>,
    input: In,
  ): Promise<Result> {
    const { progress, attempts } = this;
    const { maxFailures = DEFAULT_LIMITS.maxFailures } = progress.run.state.limits;
    for (let losses = 0; ; ) {
      attempts.set(name, (attempts.get(name) ?? 0) + 1);
      const result = await progress.step(progress.ref(attempts.get(name) ?? 1, name), type, input);
      const reason = result.objection?.reason;
      if (reason !== "interrupted" && (reason !== "lost" || ++losses >= maxFailures)) return result;
    }
  }
}

export interface VerifyTask extends Task {
  /** Its `earlier` tasks have done the work. */
  readonly check: TaskCheck;
  /** The work, where an earlier run has done it. */
  readonly stretches?: VerdictInput["stretches"];
}

/** The tree, if the same checks have accepted this work on the files as they are now. */
async function acceptedTree(progress: Progress, { check }: VerifyTask, checks: string[]): Promise<string | undefined> {
  const { run, task } = progress;
  const identity = identityOf({ ...check, checks, step: task.step, run: run.state.id });
  const accepted = run.state.verified.filter(
    (work) => check.earlier?.some((step) => work.step === `${step}~verdict`) && identityOf(work) === identity,
  );
  if (accepted.length === 0 || progress.hasBegun(progress.ref(1, "verdict"))) return undefined;
  const { tree } = await progress.step(progress.ref(1, "tree"), snapshotStep, { root: progress.cwd });
  const stale = await staleIn(await readSnapshots(run.host, run.state.id), accepted, tree);
  return stale.length === 0 ? tree : undefined;
}

/** Judges the files as they are now, with the changes of other tasks as the work. Its `text` is the checks' stdout. */
export function runVerifyTask(run: TaskRun, task: VerifyTask): Promise<TaskResult> {
  return runTask(run, task, async (progress) => {
    const { check, stretches } = task;
    const judging = new Judging(progress, check);
    await judging.recall();
    const tasks = [...(check.earlier ?? [])];
    const tree = await acceptedTree(progress, task, judging.start?.checks ?? check.checks);
    const [last] = tree ? (await recorded(run, `${tasks.at(-1)}~verdict`, verdictStep)).slice(-1) : [];
    const { checks, objection, footprint } =
      last && !last.objection ? last : await judging.verdict({ tasks, stretches });
    progress.footprint = tree ? { before: tree, after: tree, changes: [], outside: [] } : footprint;
    const text = checks.map(({ stdout }) => stdout.replace(/\r?\n$/, "")).join("\n");
    Object.assign(progress.result, { text, attempts: 1 });
    return objection && failureOfObjection(objection, run);
  });
}
