// A goal that does, or mends, the work in a worktree that is on its way to a branch.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { shellWord } from "@dogged/shell-commands";
import { ifPresent } from "@dogged/system";
import { clip, listed } from "@dogged/text";
import { quoted } from "../agent/prompt-text.js";
import type { Command } from "../contracts/events.js";
import { mergeLimits } from "../contracts/limits.js";
import { runPaths } from "../store/paths.js";
import { type ChildResult, childStep } from "../task/child-step.js";
import type { TaskRun } from "../task/progress.js";
import type { Fault } from "./commit-work.js";

const MESSAGE_FILE = "commit-subject.txt";
const MARKERS = "^(<{7}|>{7}) ";

export interface GoalOnWork {
  /** It also names the child run. */
  readonly step: string;
  readonly label?: string | undefined;
  readonly directory: string;
  /** A goal's request, whose `objective` gains what is wrong. */
  readonly request: Readonly<Record<string, unknown>> & { readonly objective: string };
  readonly fault?: Fault | undefined;
  readonly env?: Readonly<Record<string, string>> | undefined;
  /** All that a person has told the goal, oldest first, and changed in its terms. */
  readonly commands?: readonly Command[] | undefined;
  readonly amendments?: Readonly<Record<string, unknown>> | undefined;
  /** It stops at its first rejected claim. */
  readonly isTrial?: boolean | undefined;
}

function describeFault(fault: Fault): string {
  const already = "The work is in the files already, and cannot be committed yet.";
  if (fault.cause === "conflicts") {
    const ask = "Resolve each so that both changes keep working, and leave no conflict marker. Do not commit.";
    return `Other work has been merged with this, and these files conflict. ${ask}\n${quoted("conflicts", listed(fault.paths, 50))}`;
  }
  const asks = {
    checks: "The checks fail on the files as they are now, which may hold other work too. Make all of it pass.",
    hook: "A commit hook refuses it. Mend what the hook complains of, and leave the hook as it is.",
    message: `A hook refuses the commit message. Write a first line that it accepts to ${MESSAGE_FILE} in your artifact folder.`,
  };
  return `${already} ${asks[fault.cause]}\n${quoted("facts", clip(fault.facts, 6000))}`;
}

/** One line for people. */
export function faultText(fault: Fault): string {
  return fault.cause === "conflicts" ? `These files conflict: ${listed(fault.paths)}.` : fault.facts;
}

function requestOf({ request, fault }: GoalOnWork): unknown {
  if (!fault) return request;
  const objective = `${request.objective}\n\n${describeFault(fault)}`;
  if (fault.cause !== "conflicts") return { ...request, objective };
  const files = fault.paths.map((path) => `"$(git rev-parse --show-cdup)"${shellWord(path)}`);
  const noMarkers = `! grep -qsE ${shellWord(MARKERS)} -- ${(request.checkDir ? files : fault.paths.map(shellWord)).join(" ")}`;
  return { ...request, objective, checks: [request.checks ?? [], noMarkers].flat() };
}

/** Drives the goal until it stops. Called again with the same `step`, it replays that, or drives a stopped goal once more. */
export async function runGoalOnWork(run: TaskRun, goal: GoalOnWork): Promise<ChildResult> {
  const { step, label, directory: root, env, commands, amendments, isTrial } = goal;
  const { maxTurns, maxRejections, maxNoProgress } = run.state.limits;
  const limits = mergeLimits({}, { maxTurns, maxRejections: isTrial ? 1 : maxRejections, maxNoProgress });
  const input = {
    kind: "goal",
    name: step,
    request: requestOf(goal),
    root,
    env,
    limits,
    commands,
    amendments,
    apart: true,
  };
  for (let attempt = 1; ; attempt++) {
    const isReplay = run.finishedAt({ step, attempt }) !== undefined;
    const child = await run.step({ step, attempt, label }, childStep, input);
    if (
      child.status === "succeeded" ||
      (isTrial && child.reason === "max-rejections") ||
      (!isReplay && child.status !== "paused")
    )
      return child;
  }
}

/** The first line that a goal's agent has written for a commit, after a hook refused the usual one. */
export function subjectFrom({ host }: TaskRun, { id = "" }: ChildResult): string | undefined {
  const file = join(runPaths(host.project, id).artifacts, MESSAGE_FILE);
  return ifPresent(() => readFileSync(file, "utf8"), "EISDIR")?.trim() || undefined;
}
