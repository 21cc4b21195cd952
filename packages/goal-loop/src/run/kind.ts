import {
  type CheckSet,
  type Outcome,
  openRunWorktree,
  PROGRAM,
  pathWithin,
  type RunEvent,
  type RunKind,
} from "@dogged/core";
import { describeProtection } from "@dogged/verifier";
import { driveGoal } from "../machine/drive.js";
import { type GoalEvent, goalEventSchema } from "../machine/events.js";
import { type GoalState, initialGoal } from "../machine/state.js";
import { transition } from "../machine/transition.js";
import { earlierWorkStep } from "../steps/earlier-work.js";
import { installStep } from "../steps/install.js";
import { goalCommand } from "./commands.js";
import { type Contract, contractSchema } from "./contract.js";
import { describeGoalEvent } from "./describe.js";
import { contractOf, durableHost, type GoalRun } from "./host.js";
import { goalOverview } from "./overview.js";
import { prepareGoal, protectionIn, resumeGoal } from "./prepare.js";
import { goalVerified } from "./verified.js";
import { type GoalData, goalView } from "./view.js";
import { goalWork } from "./work.js";

/** A worktree has a set-up of its own, and so has a checkout on another machine. */
const installOf = ({ input, state, host }: GoalRun): string | undefined =>
  state.isolation || host.executorAbilities.setsUpWorktrees ? undefined : input.install;

function introduction(contract: Contract, install: string | undefined): string[] {
  const { profile, checks, readOnly, protection, defaultsApplied, judge, judgeAgent, verifier } = contract;
  const other = judgeAgent ? ` (${[judgeAgent.name, judgeAgent.model].filter(Boolean).join(", model ")})` : "";
  const { name, model, driver, command } = profile.agent;
  const agent = [driver === "command" && name === driver ? command : name, model].filter(Boolean).join(", model ");
  return [
    `agent: ${agent}${judge ? `; a judge${other} gives a second opinion` : ""}`,
    ...checks.map((check) => `check: ${check}`),
    ...(verifier?.hiddenChecks?.length ? [`hidden checks: ${verifier.hiddenChecks.length}`] : []),
    readOnly ? "read-only: it writes to its artifact folder alone" : `protected: ${describeProtection(protection)}`,
    ...(defaultsApplied.length > 0 ? [`defaults applied: ${defaultsApplied.join(", ")}`] : []),
    ...(install ? [`no dependencies are installed, so this runs first: ${install}`] : []),
    ...profile.warnings.map((warning) => `warning: ${warning}`),
  ];
}

/** A failure stops nothing: the checks that follow show whether they can run. */
async function installDependencies(run: GoalRun): Promise<void> {
  const input = { command: installOf(run) ?? "", cwd: run.input.cwd };
  for (let attempt = 1; input.command && !run.state.data.baseline && !run.signal.aborted; attempt++) {
    const { status, message } = await run.step({ step: "install", attempt, label: "install" }, installStep, input);
    if (status === "failed") run.host.warn(`The dependencies were not installed: ${message}`);
    if (status !== "cancelled") return;
  }
}

export const goalKind: RunKind<Contract, GoalState, GoalEvent> = {
  name: "goal",
  input: contractSchema,
  event: goalEventSchema,
  stateVersion: 4,
  prepare: prepareGoal,
  initial(contract: Contract): GoalData {
    const { id, objective, checks, readOnly, judge, fresh, compactEvery, limits, profile } = contract;
    const { name, defaultsApplied, checkDirectory, follows } = contract;
    const fallbacks = profile.fallbacks.length;
    const { strict, ifFailing, judgeAgent, verifier } = contract;
    const goal = initialGoal({
      ...{ id, objective, checks, readOnly, judge, fresh, compactEvery, limits, fallbacks, strict, ifFailing },
      hiddenChecks: verifier?.hiddenChecks?.length,
      ownJudge: judgeAgent && true,
      newChecks: contract.newChecks,
      hasEarlierWork: (contract.earlierWork ?? contract.follows?.work) && true,
    });
    return { ...goal, terms: { name, defaultsApplied, checkDirectory, profile, follows } };
  },
  reduce: transition,
  observe(goal: GoalState, event: RunEvent): GoalState {
    if (event.type !== "run.isolated") return goal;
    return { ...goal, worktree: { directory: event.directory, base: event.base, removed: event.removed } };
  },
  checkSets({ data }, { cwd, checks, checkDirectory, verifier }: Contract): CheckSet[] {
    const directory = pathWithin(cwd, checkDirectory) ?? checkDirectory;
    return [{ checks: data.amended.checks ?? checks, hiddenChecks: verifier?.hiddenChecks, directory }];
  },
  async drive(run: GoalRun): Promise<Outcome> {
    const { worktree, earlierWork, follows, cwd: directory } = run.input;
    if (follows?.worktree && !run.state.data.worktree)
      run.record({ type: "goal.worktree-opened", ...follows.worktree });
    if (!run.state.data.introduced) {
      const protection = run.state.data.worktree && protectionIn(contractOf(run));
      run.record({ type: "goal.introduced", lines: introduction(run.input, installOf(run)), protection });
    }
    if (earlierWork) {
      const input = { directory, from: earlierWork.after, to: earlierWork.before, isWork: false };
      await run.step({ step: "set-aside", attempt: 1 }, earlierWorkStep, input);
    }
    if (worktree && !run.state.data.worktree) {
      const opened = await openRunWorktree(run, { step: "worktree", name: "goal" }, worktree);
      if ("outcome" in opened) return opened.outcome;
      run.record({ type: "goal.worktree-opened", ...opened.worktree });
    }
    await installDependencies(run);
    const outcome = await driveGoal(durableHost(run));
    if (!worktree || outcome.status !== "succeeded") return outcome;
    return { ...outcome, hint: `${PROGRAM} apply ${run.state.id}` };
  },
  command: goalCommand,
  resume: resumeGoal,
  view: goalView,
  verified: goalVerified,
  work: goalWork,
  overview: goalOverview,
  describe: describeGoalEvent,
};
