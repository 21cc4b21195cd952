import { clipTail, PROGRAM, wasCutShort } from "@dogged/core/pure";
import { describeFailure, describeFinding } from "@dogged/verifier/schema";
import { allowEditHint, block, failCall, fileClaim, reject, spend, trackFiles } from "./effects.js";
import {
  type CheckResult,
  hasPassed,
  isPassed,
  isVoid,
  type Judgement,
  reasonsBesideChecks,
  type Verification,
} from "./events.js";
import { checksOf, type GoalState, type OpenClaim } from "./state.js";
import { howItEnded, listPaths, plural } from "./wording.js";

/** Why the run of the checks before any work can stop a goal. */
export const UNFIT_CHECKS: readonly (string | undefined)[] = ["check-cannot-run", "check-alters-protected"];

/** What shells, package managers and pytest say when there is nothing to run, with an exit code like that of a failing test. */
const NOTHING_TO_RUN =
  /^npm (ERR!|error) (Missing script|enoent .*package\.json)|ERR_PNPM_NO_SCRIPT|^[\w. -]*pytest: error: unrecognized arguments|^\S*python[\d.]*: No module named pytest$|^\/bin\/sh: .*(syntax error|unexpected EOF)/im;

/** What programs say when a dependency is not installed. */
const NOT_INSTALLED =
  /not found|no such file|cannot find (module|package)|no module named|could not (find|locate|resolve)|not installed|node_modules|unchecked dependencies/i;

const NO_PROGRAM = /^\S*sh: .*: (command )?not found$/;

/** A check that fails in a worktree for want of a dependency. Where none is known to be missing, only the shell's word counts. */
function describeUninstalled(checks: readonly CheckResult[], lack: Verification["lack"]): string | undefined {
  const sign = lack?.message ? NOT_INSTALLED : NO_PROGRAM;
  for (const { command, stdout, stderr } of checks.filter((check) => !hasPassed(check))) {
    const said = `${stderr}\n${stdout}`.split("\n").find((line) => sign.test(line));
    if (!said) continue;
    const cause = `The check \`${command}\` cannot run in the worktree, so no agent was started.`;
    return `${[cause, lack?.message ?? []].flat().join(" ")}\n${clipTail(said.trim(), 500)}`;
  }
  return undefined;
}

function cannotRun(check: CheckResult): boolean {
  const { outcome, exitCode, stdout, stderr } = check;
  if (outcome === "not-started" || exitCode === 126 || exitCode === 127) return true;
  return !hasPassed(check) && NOTHING_TO_RUN.test(`${stdout}\n${stderr}`);
}

/** The checks said nothing, and run again; but not for ever, and not if the executor knows that they would be lost again. */
export function repeatChecks(state: GoalState, loss?: Verification["loss"]): GoalState {
  const next = { ...state, failures: state.failures + 1 };
  if (!loss?.permanent && next.failures < state.limits.maxFailures) return next;
  const hint = `Mend the cause, then: ${PROGRAM} resume ${state.rules.id}`;
  if (loss) return block(next, "checks-disturbed", `A check has no result: ${loss.reason}`, hint);
  const message = "The checks never got to finish on files that stood still. Something else keeps disturbing them.";
  return block(next, "checks-disturbed", message);
}

/** Checks that no work could satisfy are reported before anything is spent. */
function unfitChecks(state: GoalState, { checks: all, files, lack }: Verification): GoalState | undefined {
  const checks = all.filter(({ command }) => !state.rules.newChecks?.includes(command));
  const resume = `${PROGRAM} resume ${state.rules.id}`;
  const goOn = `or go on as it is with \`${resume}\`.`;
  const lacking = describeUninstalled(checks, lack);
  if (lack && lacking) return block(state, "check-cannot-run", lacking, `${lack.advice} Then: ${resume}`);
  const broken = checks.find(cannotRun);
  if (broken) {
    const said = broken.stderr.trim() || broken.stdout.trim();
    const output = clipTail(said.split("\n").find((line) => NOTHING_TO_RUN.test(line)) ?? said, 500);
    const message = `The check \`${broken.command}\` cannot run (${howItEnded(broken)}), so no agent was started.\n${output}`;
    return block(state, "check-cannot-run", message.trim(), `Replace it with \`${resume} --check CMD\`, ${goOn}`);
  }
  if (!files.undone?.length) return undefined;
  const message = `The checks change protected files (${listPaths(files.undone)}), which voids every result, so no agent was started.`;
  const hint = `Allow it with \`${allowEditHint(state, files.undone)}\`, ${goOn}`;
  return block(state, "check-alters-protected", message, hint);
}

function begin(state: GoalState, verification: Verification): GoalState {
  const { checks, files } = verification;
  const failed = checks.filter((check) => !hasPassed(check));
  const passed = checks.length > 0 && failed.length === 0;
  const next = { ...state, baseline: { tree: files.after, passed, attempt: state.tries.checks, failed } };
  if (!state.rules.ifFailing || !passed || isVoid(verification) || state.outcome) return next;
  const message = `${plural(checks.length, "check")} passed before any work, so no agent was started.`;
  return { ...next, outcome: { status: "succeeded", reason: "already-passing", message } };
}

const KEPT_FAILURES = 6;

function refute(state: GoalState, { checks, verdict, files, takenBack }: Verification): GoalState {
  const failed = checks.find((check) => !hasPassed(check));
  const reasons = failed ? reasonsBesideChecks(verdict) : (verdict?.reasons ?? []);
  const why = [...reasons.slice(0, 3).map(describeFinding), ...(failed ? [describeFailure(failed)] : [])];
  if (failed?.hidden) why.push(`\`${PROGRAM} logs ${state.rules.id} --hidden\` shows its output.`);
  const failedOn = failed ? [...new Set([...(state.failedOn ?? []), files.before, files.after])] : state.failedOn;
  const undone = [...new Set([...state.undone, ...(takenBack?.paths ?? [])])];
  const next = { ...state, failedOn: failedOn?.slice(-KEPT_FAILURES), undone };
  const record = { verdict: failed ? "failed" : "refuted", checks, ...(reasons.length > 0 && { reasons }) } as const;
  return reject(next, record, why.join("\n"));
}

export function finishChecks(before: GoalState, verification: Verification): GoalState {
  const { checks, files, cutOff } = verification;
  const timeMs = [...checks, ...(verification.verdict?.probes ?? [])].reduce(
    (sum, check) => sum + check.durationMs,
    before.spent.timeMs,
  );
  const state = trackFiles({ ...before, spent: { ...before.spent, timeMs } }, files);
  if (cutOff) return cutOff === "lost" ? repeatChecks(state, verification.loss) : state;
  // Compared with the contract, so that no host can get a claim through by leaving a check out.
  if (checksOf(state).some((command, at) => checks[at]?.command !== command)) return repeatChecks(state);
  if (checks.every(hasPassed) && checks.filter(({ hidden }) => hidden).length < (state.rules.hiddenChecks ?? 0))
    return repeatChecks(state);
  if (!state.baseline)
    return (state.excused ? undefined : unfitChecks(state, verification)) ?? begin(state, verification);
  const { claim } = state;
  if (!claim) return state;
  if (isVoid(verification)) {
    const which = files.undone ? ` (${listPaths(files.undone)})` : "";
    const reason = `Running the checks changed protected files${which}, which voids the result.`;
    return reject(state, { verdict: "void", checks, reason }, reason);
  }
  if (!isPassed(verification)) return refute(state, verification);
  const approval = claim.approvedTree === files.before ? claim.approval : undefined;
  return { ...state, claim: { ...claim, passed: verification, approval } };
}

export function finishJudge(before: GoalState, judgement: Judgement): GoalState {
  const { verdict, files } = judgement;
  const state = trackFiles(spend(before, judgement), files);
  const { claim } = state;
  if (!claim?.passed || wasCutShort(judgement)) return state;
  if (!verdict) {
    const call = judgement.outcome === "ok" ? { ...judgement, outcome: "invalid-output" as const } : judgement;
    // An overflow of the judge is no reason to drop the conversation of the worker.
    const { conversation } = state;
    const next = failCall(state, call, `judge-${state.turns}`, !state.rules.ownJudge);
    return next.agent === state.agent ? { ...next, conversation } : next;
  }
  const settled = { ...state, lastFailure: undefined, limitWaits: 0, outage: undefined };
  if (verdict.approved) {
    const approvedTree = files.before === claim.passed.files.after ? files.after : undefined;
    return { ...settled, claim: { ...claim, approval: verdict.reason, approvedTree } };
  }
  const record = { verdict: "vetoed" as const, checks: claim.passed.checks, reason: verdict.reason };
  return reject(settled, record, `The judge says: ${clipTail(verdict.reason, 600)}`);
}

/** Whether a person has yet to say yes to a claim whose checks have passed. */
export function needsPerson({ rules }: GoalState, { passed, held }: OpenClaim): boolean {
  const isApproved = held?.approved && held.tree === passed?.files.after;
  return Boolean(rules.strict && passed?.verdict?.concerns.length && !isApproved);
}

export function decide(state: GoalState, approved: boolean, comment: string | undefined): GoalState {
  const { claim } = state;
  if (!claim?.held || !claim.passed) return state;
  if (approved) return { ...state, claim: { ...claim, held: { ...claim.held, approved } } };
  const record = { verdict: "refused" as const, checks: claim.passed.checks, reasons: claim.passed.verdict?.concerns };
  return reject(state, { ...record, reason: comment }, "A person has refused the last.");
}

export function accept(state: GoalState, receipt: string | undefined): GoalState {
  const { claim, inbox } = state;
  if (state.outcome || !claim?.passed || (state.rules.judge && claim.approval === undefined)) return state;
  if (needsPerson(state, claim)) return state;
  const { checks, files, verdict } = claim.passed;
  const { fixedTests, newTests, passes = 1 } = verdict ?? {};
  const often = passes > 1 ? ` ${passes} times in a row` : "";
  const proof = checks.length > 0 ? `${plural(checks.length, "check")} passed${often}` : "There was no check to run";
  const unread = inbox.length > 0 ? ` No turn was left for ${plural(inbox.length, "message")}.` : "";
  const message = `${proof}${state.rules.judge ? ", and the judge agreed" : ""}, after ${plural(state.turns, "turn")}.${unread}`;
  const filed = fileClaim(state, { verdict: "passed", checks, reason: claim.approval, fixedTests, newTests });
  return { ...filed, tree: files.after, receipt, outcome: { status: "succeeded", reason: "accepted", message } };
}
