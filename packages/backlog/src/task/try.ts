// One try of one task: its worktree, and the goals that work there.
import {
  type ChildResult,
  type CommitWorktree,
  concernsIn,
  doOutside,
  type Fault,
  type Finding,
  type GoalOnWork,
  type Moved,
  moveOntoStep,
  openWorktreeAt,
  runGoalOnWork,
  snapshotStep,
  type Verified,
} from "@dogged/core";
import { marksStep } from "../list/marks-step.js";
import { lastingChecks } from "../run/recheck.js";
import { type BacklogRun, type Entry, entriesOf, type Start, stepOf } from "../run/state.js";
import { objectiveOf } from "./objective.js";

/** One of a task's goals has stopped short of success. */
export class GoalStopped extends Error {
  constructor(
    readonly child: ChildResult,
    readonly fault: Fault | undefined,
  ) {
    super(child.message);
  }
}

const LIST_PUT_BACK = {
  code: "list-edited",
  message: "The agent changed the tasks in the list, so the list was put back as it was.",
};

/** A goal's terms on which failing tests are no reason to go on. */
const LENIENT = { hiddenChecks: [], requireNewTest: false, strict: false, judge: false, passes: 1 };

interface GoalOptions extends Pick<GoalOnWork, "fault" | "isTrial"> {
  /** Only the task's own checks must pass. */
  readonly isLenient?: boolean | undefined;
  /** The work in the files is judged with the goal's own. If it is `claimed`, an agent starts only if it is rejected. */
  readonly earlier?: "unfinished" | "claimed" | undefined;
}

interface MoveOptions {
  /** Commits whose changes are merged in too. */
  readonly more?: string[];
  /** Those commits have each ticked the list, and a conflict there is no agent's matter. */
  readonly joinsTicks?: boolean;
  /** Run the config's set-up command even if no manifest has changed. */
  readonly setsUp?: boolean;
}

/** All that it holds is rebuilt from the recorded steps when a task goes on. */
export class TaskTry {
  worktree: CommitWorktree = { directory: "", commit: "", tree: "" };
  /** Of the last goal that held the work to all its checks. */
  verified: readonly Verified[] = [];
  summary: string | undefined;
  concerns: readonly Finding[] = [];
  /** The tasks that have landed while this one worked, and whose checks it must keep passing. */
  readonly arrived: Entry[] = [];
  /** The commits beside the worktree's own that its files hold: those of held tasks, and of further needs. */
  has: string[] = [];
  private places = 0;

  constructor(
    readonly run: BacklogRun,
    readonly entry: Entry,
    readonly start: Start,
  ) {}

  step(name: string): string {
    return stepOf(this.entry, name);
  }

  /** The held tasks that land with it. */
  get carried(): Entry[] {
    return entriesOf(this.run.state.data, this.start.carries).filter(({ status }) => status === "held");
  }

  async open(commit: string): Promise<void> {
    this.place(await openWorktreeAt(this.run, this.step("worktree"), commit));
  }

  /** Puts the work on top of another commit. Gives the fault, if files conflict. */
  async moveOnto(name: string, onto: string, options: MoveOptions = {}): Promise<Fault | undefined> {
    const { more = [], joinsTicks = false, setsUp = false } = options;
    await this.mark(`${name}-marks`, []);
    const input = { worktree: this.worktree, onto, more, has: this.has, setsUp };
    const moved: Moved = await doOutside(this.run, { step: this.step(name) }, moveOntoStep, input);
    const paths = moved.conflicts.filter((path) => !joinsTicks || path !== this.list?.path);
    this.has = [...new Set([...this.has, ...more])];
    this.place(moved.worktree, paths);
    if (paths.length < moved.conflicts.length) await this.setMarks(`${name}-list`, []);
    return paths.length > 0 ? { cause: "conflicts", paths } : undefined;
  }

  /** Undoes the agent's ticks in the worktree's list, and ticks these tasks. */
  async mark(name: string, tasks: readonly Entry[]): Promise<void> {
    if (await this.setMarks(name, tasks)) this.raise([{ ...LIST_PUT_BACK, path: this.list?.path }]);
  }

  /** Where the list is, if that is in the project. */
  private get list(): { path: string; tag: string | undefined } | undefined {
    const { source } = this.run.input;
    return source.type === "file" && source.path !== undefined ? { path: source.path, tag: source.tag } : undefined;
  }

  /** Gives whether the whole file was put back. */
  private async setMarks(name: string, tasks: readonly Entry[]): Promise<boolean> {
    const { list } = this;
    if (!list) return false;
    const { directory, tree: start } = this.worktree;
    const tick = tasks.map(({ task: { id, title } }) => ({ id, title }));
    return (await doOutside(this.run, { step: this.step(name) }, marksStep, { directory, start, ...list, tick }))
      .putBack;
  }

  /** Runs one goal to its success. Throws `GoalStopped`. */
  async goal(name: string, options: GoalOptions = {}): Promise<ChildResult> {
    const { run, entry } = this;
    const { directory } = this.worktree;
    const step = this.step(name);
    const { isLenient, earlier, fault, isTrial } = options;
    const after =
      earlier && (await run.step({ step: `${step}-files`, attempt: 1 }, snapshotStep, { root: directory })).tree;
    const [before, claimed] = [this.worktree.tree, earlier === "claimed"];
    const earlierWork = after && (after !== before || claimed) && { before, after, claimed };
    const env = { DOGGED_TASK: entry.task.id };
    const { id: task } = entry.task;
    if (!entry.goals?.includes(step)) run.record({ type: "task.goal-begun", task, step });
    if (entry.goal?.step === step) run.tellChild(step, entry.goal.told);
    const request = { ...this.termsFor(isLenient), ...(earlierWork && { earlierWork }) };
    const { amendments } = run.state.data;
    const child = await runGoalOnWork(run, {
      step,
      label: entry.task.id,
      directory,
      request,
      fault,
      env,
      isTrial,
      amendments,
    });
    const isOver = child.status === "succeeded" || (isTrial && child.reason === "max-rejections");
    if (isOver && entry.goal?.step === step) run.record({ type: "task.goal-ended", task });
    if (child.status !== "succeeded") throw new GoalStopped(child, fault);
    this.summary ||= child.summary;
    // What the checks showed before the work is known only from the last verdict on all of it.
    this.concerns = this.concerns.filter(({ code }) => code !== "already-green");
    // Held tests have failed without this work, which shows something even where the checks cannot name them.
    const mayBeGreen = isLenient || this.start.carries.length > 0;
    this.raise(concernsIn(child.view).filter(({ code }) => !mayBeGreen || code !== "already-green"));
    if (!isLenient) this.verified = (child.verified ?? []).map((work) => ({ ...work, env: { ...env, ...work.env } }));
    return child;
  }

  /** Whether the work in the files passes a verdict on all its checks. No agent is started. */
  async passes(name: string): Promise<boolean> {
    try {
      await this.goal(name, { earlier: "claimed", isTrial: true });
      return true;
    } catch (error) {
      if (error instanceof GoalStopped && error.child.reason === "max-rejections") return false;
      throw error;
    }
  }

  private termsFor(isLenient: boolean | undefined): GoalOnWork["request"] {
    const { run, entry, start } = this;
    const { terms, excused } = run.state.data;
    const { checks: project = [] } = terms;
    const ofOthers = [...this.carried, ...this.arrived]
      .flatMap(lastingChecks)
      .filter((check) => !check.includes("DOGGED_TASK"));
    const own = start.finishes ? lastingChecks(entry) : entry.task.checks;
    const checks = [...new Set(isLenient ? own : [...project, ...own, ...ofOthers])];
    return {
      ...{
        ...terms,
        checks,
        laterChecks: project,
        name: `${entry.task.id} ${entry.task.title}`.replace(/\s+/g, " ").slice(0, 99),
      },
      newChecks: checks.filter((check) => excused || !project.includes(check)),
      objective: objectiveOf(run.state.data, run.input.title, entry),
      ...(isLenient && LENIENT),
    };
  }

  private raise(concerns: readonly Finding[]): void {
    const known = new Set(this.concerns.map((concern) => JSON.stringify(concern)));
    this.concerns = [...this.concerns, ...concerns.filter((concern) => !known.has(JSON.stringify(concern)))];
  }

  private place(worktree: CommitWorktree, conflicts?: string[]): void {
    const { entry } = this;
    this.worktree = worktree;
    const place = { ...worktree, number: ++this.places, has: this.has, ...(conflicts?.length && { conflicts }) };
    if (place.number > (entry.place?.number ?? 0)) this.run.record({ type: "task.placed", task: entry.task.id, place });
  }
}
