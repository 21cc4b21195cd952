import { clip, firstLine, oneLine } from "@dogged/text";
import type { Verified } from "../contracts/verified.js";
import type { Evidence } from "../contracts/work.js";
import type { TaskRun } from "../task/progress.js";
import { recheckStep } from "../verify/recheck-step.js";
import { onlyJudges } from "../worktree/merge-checks.js";
import { type CommitInput, commitStep } from "./commit-step.js";
import { doOutside, StepFailure } from "./outside-step.js";

/** Why work cannot be committed as it is, for the agent that is to mend it. */
export type Fault =
  | { readonly cause: "checks" | "hook" | "message"; readonly facts: string }
  | { readonly cause: "conflicts"; readonly paths: readonly string[] };

export interface CommitMessage {
  readonly subject: string;
  readonly body?: string | undefined;
  readonly trailers?: readonly (readonly [name: string, value: string])[] | undefined;
}

export interface WorkToCommit extends Pick<CommitInput, "worktree" | "parents" | "evenIfEmpty"> {
  /** Its steps have this id, `~` and a name. */
  readonly step: string;
  /** Those that have not passed on the very files of the commit are run again. With none, the commit says so. */
  readonly verified: readonly Verified[];
  readonly message: CommitMessage;
}

/** `tree` is the snapshot of the worktree's files, committed or not. */
export type CommitResult = { readonly tree: string } & ({ readonly commit: string } | { readonly fault: Fault });

const LONGEST_SUBJECT = 72;
const MOST_PASSES = 3;

/** The first line of a text, cut at a word if it is too long for a subject. */
export function subjectOf(text: string): string {
  const line = oneLine(firstLine(text).replace(/^#+ /, ""));
  if (line.length <= LONGEST_SUBJECT) return line;
  const start = [...line].slice(0, LONGEST_SUBJECT - 1).join("");
  return `${start.replace(/(?<=.{40}) \S*$/, "")}…`;
}

export function collectEvidence(verified: readonly Verified[]): Evidence {
  const passed = verified.filter((work) => onlyJudges(work) && !work.command?.failed);
  const all = (listOf: (work: Verified) => readonly string[] | undefined): string[] => [
    ...new Set(passed.flatMap((work) => listOf(work) ?? [])),
  ];
  return {
    checks: all(({ checks, command }) => (command?.text ? [command.text] : checks)),
    fixedTests: all(({ fixedTests }) => fixedTests),
    newTests: all(({ newTests }) => newTests),
  };
}

/** Whether any check can vouch for the work. */
export const hasChecks = (verified: readonly Verified[]): boolean =>
  verified.some(
    (work) => onlyJudges(work) && !work.command?.failed && work.checks.length + (work.hiddenChecks?.length ?? 0) > 0,
  );

/** A receipt is known by its snapshot. */
function messageText({ state, host }: TaskRun, { message, verified }: WorkToCommit, tree: string): string {
  const { subject, body = "", trailers = [] } = message;
  const own = [
    ["Dogged-Run", state.id],
    ["Dogged-Receipt", hasChecks(verified) ? tree : "none (not verified)"],
  ];
  const lines = [...trailers, ...own].map(([name, value]) => `${name}: ${value}`);
  const title = subjectOf(host.redact(subject));
  const checks = collectEvidence(verified).checks.map((check) => `- ${oneLine(check, 200)}`);
  const passed = checks.length > 0 ? `These checks pass on it:\n${checks.join("\n")}` : "";
  const reason = host.redact([body.trim() === title ? "" : clip(host.redact(body), 4000), passed].join("\n\n"));
  // Git takes a line of dashes for the end of the message, and would not find the trailers after it.
  return [title, reason.replace(/^(?=---|Dogged-)/gm, " "), lines.join("\n")].join("\n\n").replaceAll("\0", "");
}

async function checkFiles(run: TaskRun, step: string, work: WorkToCommit): Promise<{ tree: string; failure?: string }> {
  const input = { root: work.worktree.directory, verified: work.verified.filter(onlyJudges), failedOn: [] };
  for (let attempt = 1; ; attempt++) {
    const isReplay = run.finishedAt({ step, attempt }) !== undefined;
    const { tree, objection } = await run.step({ step, attempt, label: "checks" }, recheckStep, input);
    if (!objection) return { tree };
    if (objection.reason === "failed") return { tree, failure: objection.message };
    if (objection.reason === "lost" && !isReplay && attempt > 1)
      throw new StepFailure("checks-disturbed", objection.message, { hint: "Mend the cause." });
  }
}

/**
 * Commits a worktree's files once the checks have passed on exactly those. What a hook changes is checked before it is
 * committed. It moves no branch. Calling it again with the same `step` replays it. Throws a `StepFailure`.
 */
export async function commitWork(run: TaskRun, work: WorkToCommit): Promise<CommitResult> {
  const { worktree, parents, evenIfEmpty } = work;
  let afterHook = false;
  for (let pass = 1; ; pass++) {
    const { tree, failure } = await checkFiles(run, `${work.step}~checks-${pass}`, work);
    if (failure !== undefined) {
      const facts = pass > 1 ? `After a commit hook changed some files, the checks fail.\n${failure}` : failure;
      return { tree, fault: { cause: "checks", facts } };
    }
    const input: CommitInput = {
      worktree,
      tree,
      parents,
      evenIfEmpty,
      afterHook,
      message: messageText(run, work, tree),
    };
    const { commit, refused, changed } = await doOutside(
      run,
      { step: `${work.step}~commit-${pass}`, label: "commit" },
      commitStep,
      input,
    );
    if (commit) return { tree, commit };
    afterHook = changed === "by-hooks" && refused?.hook !== "pre-commit";
    if (changed && pass < MOST_PASSES) continue;
    const cause = refused && refused.hook !== "pre-commit" ? "message" : "hook";
    return {
      tree,
      fault: { cause, facts: refused?.said ?? "The files keep changing while they are being committed." },
    };
  }
}
