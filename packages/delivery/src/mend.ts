// Sends work back to an agent until it can be committed.
import {
  budgetStop,
  type ChildResult,
  type CommitMessage,
  type CommitTry,
  type CommitWorktree,
  collectEvidence,
  commitOrMend,
  commitWork,
  concernsIn,
  type Fault,
  faultText,
  hasChecks,
  type Outcome,
  PROGRAM,
  requestsOf,
  runGoalOnWork,
  StepFailure,
  type Verified,
  verifiedBy,
  workOf,
} from "@dogged/core";
import { inertText } from "@dogged/forge";
import { EMPTY_TREE } from "@dogged/workspace";
import type { Delivery } from "./data.js";

/** A goal that was to mend the work needs a person, and so does the run. */
export class Stopped extends Error {
  constructor(readonly outcome: Outcome) {
    super(outcome.message);
  }
}

export interface Work {
  readonly step: string;
  readonly worktree: CommitWorktree;
  readonly parents?: string[] | undefined;
  readonly message: CommitMessage;
  /** What an agent is asked for beyond the run's own objective. With it, one is started before any commit. */
  readonly request?: string | undefined;
  /** The snapshot of the files as they are, and what is known to be wrong with them. */
  readonly tree?: string | undefined;
  readonly fault?: Fault | undefined;
  /** A failing check stops the run, and starts no agent. */
  readonly onFailingChecks?: ((facts: string, tree: string) => Promise<never>) | undefined;
}

export interface CommittedWork {
  readonly commit: string;
  readonly tree: string;
  readonly verified: readonly Verified[];
  /** Of the last goal, if there was one. */
  readonly summary: string | undefined;
}

/** A run that checked nothing itself is held to the project's checks. A goal that was forced is held to none. */
function checksOfRun({ run }: Delivery): readonly Verified[] {
  const { host, state } = run;
  const own = verifiedBy(host, run);
  const { checks: ownChecks } = workOf(host, run).goalTerms;
  const { checks = [], hiddenChecks, testReports, allowFailing } = host.defaults;
  if (hasChecks(own) || ownChecks || checks.length === 0) return own;
  const place = {
    step: "checks",
    run: state.id,
    root: state.root,
    tree: state.worktree?.start ?? EMPTY_TREE,
    at: state.createdAt,
  };
  return [{ ...place, checks: [...checks], hiddenChecks, testReports, allowFailing }];
}

function requestFor(
  delivery: Delivery,
  work: Work,
  verified: readonly Verified[],
): Record<string, unknown> & { objective: string } {
  const { run, data } = delivery;
  const { goalTerms, title, reason = title } = workOf(run.host, run);
  const { worktree, tree, fault } = work;
  const objective = [reason, work.request].filter(Boolean).join("\n\n");
  const known = Array.isArray(goalTerms.checks) ? goalTerms.checks : undefined;
  const checks = hasChecks(verified) ? (known ?? collectEvidence(verified).checks) : [];
  const { agent, agentCmd, model, allowEdit = [], ...amended } = data.amendments ?? {};
  const terms = {
    ...{ ...goalTerms, objective, checks, laterChecks: known ?? [], ...amended },
    ...((agent || agentCmd ? { agent, agentCmd, model } : model && { model }) as object),
  };
  const allowed = [goalTerms.allowEdit ?? [], allowEdit].flat();
  // Only a goal's work was judged as a whole on these terms, so only that can be judged so again.
  if (known && !data.ownCommits && tree)
    return { ...terms, allowEdit: allowed, earlierWork: { before: worktree.tree, after: tree } };
  const conflicts = fault?.cause === "conflicts" ? fault.paths : [];
  return { ...terms, allowEdit: [...allowed, ...conflicts], newChecks: checks, requireNewTest: false };
}

function stopFor(delivery: Delivery, step: string, child: ChildResult, fault: Fault | undefined): Stopped {
  const { run, data } = delivery;
  const { id } = run.state;
  const { questions, approvals } = requestsOf(child);
  const told = data.stopped?.step === step ? data.stopped.told : [];
  delivery.update({ stopped: { step, question: questions[0]?.body, approval: approvals[0], told } });
  const hint = child.id ? child.hint?.replaceAll(child.id, id) : `${child.hint} Then: ${PROGRAM} resume ${id}`;
  const message = [child.message, fault && `It was to mend this: ${faultText(fault)}`].filter(Boolean).join("\n");
  const status = child.status === "awaiting-approval" ? child.status : "blocked";
  return new Stopped(
    (child.status === "budget-limited" && budgetStop(run)) || { status, reason: child.reason, message, hint },
  );
}

async function runGoal(delivery: Delivery, work: Work, verified: readonly Verified[]): Promise<ChildResult> {
  const { run, data } = delivery;
  const { step, worktree, fault } = work;
  const isOpen = Object.values(run.state.open).some((open) => open.step === step);
  const isNew = !isOpen && run.finishedAt({ step, attempt: 1 }) === undefined;
  if (fault && isNew) delivery.update({}, `sent back to the agent: ${faultText(fault)}`);
  const commands = data.stopped?.step === step ? data.stopped.told : undefined;
  const request = requestFor(delivery, work, verified);
  const goal = { step, label: "mending", directory: worktree.directory, request, fault, commands };
  const child = await runGoalOnWork(run, { ...goal, amendments: data.amendments });
  if (child.status !== "succeeded") throw stopFor(delivery, step, child, fault);
  // That the checks passed before says nothing against a goal that only mends.
  const raised = concernsIn(child.view).filter(({ code }) => code !== "already-green");
  const isKnown = (text: string): boolean => delivery.data.concerns.some(({ message }) => message === text);
  const concerns = [...delivery.data.concerns, ...raised.filter(({ message }) => !isKnown(message))];
  if (commands || concerns.length > data.concerns.length)
    delivery.update({ concerns, ...(commands && { stopped: undefined }) });
  return child;
}

/** Commits a worktree's files, and has an agent mend whatever is in the way. Calling it again replays it. */
export async function commitMended(delivery: Delivery, work: Work): Promise<CommittedWork> {
  const { run } = delivery;
  const { worktree, parents } = work;
  let { tree } = work;
  let verified = checksOfRun(delivery);
  let summary: string | undefined;
  let isReplay = false;

  async function mend(turn: number, fault: Fault | undefined): Promise<ChildResult> {
    // A goal is named after the try that follows it.
    const child = await runGoal(delivery, { ...work, step: `${work.step}-${turn + 1}-goal`, fault, tree }, verified);
    verified = [...(delivery.data.amendments?.checks ? [] : verified), ...(child.verified ?? [])];
    summary = child.summary || summary;
    return child;
  }

  if (work.fault || work.request) await mend(0, work.fault);
  return commitOrMend<CommittedWork>(run, {
    mend,
    async commit(turn, subject): Promise<CommitTry<CommittedWork>> {
      const step = `${work.step}-${turn}`;
      const message = { ...work.message, ...(subject && { subject: inertText(subject) }) };
      isReplay = run.finishedAt({ step: `${step}~checks-1`, attempt: 1 }) !== undefined;
      const result = await commitWork(run, { step, worktree, parents, verified, message });
      if ("commit" in result) return { done: { ...result, verified, summary } };
      tree = result.tree;
      if (turn === 1 && result.fault.cause === "checks") await work.onFailingChecks?.(result.fault.facts, tree);
      return result;
    },
    async stopOnce(_turn, fault): Promise<void> {
      if (isReplay) return;
      const hint = `Mend it in ${worktree.directory}, or mend the hook.`;
      throw new StepFailure("not-committed", `The work still cannot be committed. ${faultText(fault)}`, { hint });
    },
  });
}
