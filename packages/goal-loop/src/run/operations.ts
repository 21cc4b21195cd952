import {
  type Application,
  type ApplyOptions,
  applyWorktree,
  assertWorktreeKept,
  freshStep,
  isFinal,
  type OperateOptions,
  type Rewind,
  type RunState,
  type Runtime,
  readSnapshots,
} from "@dogged/core";
import { DoggedError, PROGRAM } from "@dogged/errors";
import type { Finding } from "@dogged/verifier/schema";
import type { Change } from "@dogged/workspace";
import { isPassed, type JudgedCheck, judged, reasonsBesideChecks } from "../machine/events.js";
import type { GoalState } from "../machine/state.js";
import { checksStep } from "../steps/checks.js";
import { rewindStep } from "../steps/rewind.js";
import { goalState, historyEntry } from "./history.js";
import { checksInput, contractOf, type GoalRun, workDirectory } from "./host.js";

type Options = Pick<OperateOptions, "signal" | "watch">;

/** Operates on a goal where its work lies. Once its worktree is removed, that is the workspace. */
function operateOnWork<Value>(
  runtime: Runtime,
  { id, writes, data }: RunState<GoalState>,
  options: Options,
  work: (run: GoalRun) => Promise<Value>,
): Promise<Value> {
  return runtime.operate(id, { ...options, writes: writes || Boolean(data.worktree?.removed) }, async (run) => {
    assertWorktreeKept(id, (run as GoalRun).state.data.worktree);
    return work(run as GoalRun);
  });
}

/** Puts the files back as they were after `step`; for an earlier rewind, as they were before it. */
export async function rewindGoal(runtime: Runtime, id: string, step: string, options: Options = {}): Promise<Rewind> {
  const state = await goalState(runtime, id, "rewind");
  return operateOnWork(runtime, state, options, async (run) => {
    const entry = historyEntry(run.state, step);
    const tree = entry.step.startsWith("rewind-") ? entry.before : entry.after;
    const directory = workDirectory(contractOf(run), run.artifacts);
    const { before, after, changes } = await run.step(freshStep(run, "rewind"), rewindStep, { directory, tree });
    run.record({ type: "goal.rewound", to: entry.step, before, after });
    return { changes, undo: run.state.data.history.at(-1)?.step ?? "" };
  });
}

export interface Reverification {
  /** The files are those of the receipt, and every check passes on them. */
  readonly ok: boolean;
  readonly receipt: string | undefined;
  readonly treeMatches: boolean;
  /** Since the receipt. */
  readonly changes: Change[];
  readonly checks: JudgedCheck[];
  /** What the verifier holds against them, besides the checks that fail. */
  readonly reasons: Finding[];
  /** Protected files that the checks changed; they were put back. */
  readonly voidedBy: string[];
}

/** Compares the files with the receipt, and runs the checks again. */
export async function verifyGoal(runtime: Runtime, id: string, options: Options = {}): Promise<Reverification> {
  const state = await goalState(runtime, id, "verify");
  if (state.outcome?.status !== "succeeded" || state.data.forced) {
    const why = state.data.forced ? "was forced to complete" : "has not succeeded";
    throw new DoggedError("no-receipt", `Goal ${id} ${why}, so it has no receipt.`, {
      hint: `${PROGRAM} status ${id}`,
    });
  }
  return operateOnWork(runtime, state, options, async (run) => {
    const { tree = "", receipt } = run.state.data;
    const verification = await run.step(
      { ...freshStep(run, "verify"), label: "checks" },
      checksStep,
      await checksInput(run),
    );
    if (verification.loss) run.host.warn(`A check has no result: ${verification.loss.reason}`);
    const changes = await (await readSnapshots(run.host, id)).diff(tree, verification.files.before);
    const { checks, verdict, files } = verification;
    const treeMatches = changes.length === 0;
    const ok = treeMatches && isPassed(verification);
    const reasons = reasonsBesideChecks(verdict);
    return { ok, receipt, treeMatches, changes, checks: checks.map(judged), reasons, voidedBy: files.undone ?? [] };
  });
}

/** Merges a goal's worktree into the workspace. A conflict leaves both sides; a goal that is over loses its worktree. */
export async function applyGoal(
  runtime: Runtime,
  id: string,
  { keep, force, ...options }: ApplyOptions = {},
): Promise<Application> {
  const none = new DoggedError("no-worktree", `Goal ${id} has no worktree: its work is in the workspace already.`, {
    hint: `${PROGRAM} diff ${id}`,
  });
  if (!(await goalState(runtime, id, "apply")).data.worktree) throw none;
  return runtime.operate(id, { ...options, writes: true }, async (context) => {
    const run = context as GoalRun;
    const { worktree } = run.state.data;
    if (!worktree) throw none;
    return applyWorktree(runtime, run, worktree, {
      keep,
      force,
      record: ({ base: tree, conflicted, removed = false }) =>
        run.record({ type: "goal.applied", tree, conflicted, removed }),
    });
  });
}

/** A person's verdict in place of the checks'. It ends the running turn, and the record says that it was forced. */
export async function forceGoal(
  runtime: Runtime,
  id: string,
  to: "succeeded" | "blocked",
  reason: string,
): Promise<void> {
  await goalState(runtime, id, "force");
  await runtime.command(id, { type: "pause" });
  await runtime.operate(id, {}, async (context, conclude) => {
    const run = context as GoalRun;
    if (isFinal(run.state.outcome?.status)) {
      throw new DoggedError("run-ended", `Goal ${id} is over already.`, { hint: `${PROGRAM} status ${id}` });
    }
    run.record({ type: "goal.forced", to, reason });
    if (run.state.data.outcome) conclude(run.state.data.outcome);
  });
}
