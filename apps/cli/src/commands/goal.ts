import type { LimitSettings } from "@dogged/sdk";
import type { Command } from "commander";
import { examples, handle } from "../action.js";
import {
  type AgentFlags,
  agentIn,
  collect,
  count,
  DETACH,
  limitsIn,
  withAgentFlags,
  withLimitFlags,
} from "../flags.js";
import { type ExecutorFlags, executorIn, withExecutorFlags } from "./worker.js";

interface ResumeFlags extends AgentFlags, LimitSettings {
  readonly check?: string[];
  readonly allowEdit?: string[];
  readonly detach?: boolean;
}

interface GoalFlags extends ResumeFlags, ExecutorFlags {
  readonly protect?: string[];
  readonly readOnly?: boolean;
  readonly worktree?: boolean;
  readonly judge?: boolean;
  readonly name?: string;
  readonly checkDir?: string;
  readonly fresh?: boolean;
  readonly compactEvery?: number;
  readonly role?: string;
  readonly skill?: string[];
  readonly id?: string;
}

export function registerGoal(program: Command): void {
  program.commandsGroup("Start work:");
  const goal = program
    .command("goal")
    .description("keep an agent working until the checks pass")
    .argument("<objective>", "what is to be done, in words")
    .option("--check <cmd>", "a shell command that must exit 0; repeat for more", collect)
    .option("--protect <glob>", "undo the agent's changes here, as for existing tests", collect)
    .option("--allow-edit <glob>", "lift the protection here", collect)
    .option("--read-only", "write only to the goal's artifact folder; needs no check")
    .option("--worktree", "work in a worktree, for `dogged apply` to bring back")
    .option("--judge", "get a second opinion once the checks pass")
    .option("--name <name>", "a short name to show")
    .option("--check-dir <dir>", "where checks run, relative to the project's root")
    .option("--fresh", "start each turn in a new conversation")
    .option("--compact-every <n>", "restart the conversation after this many turns", count)
    .option("--role <name>", "a role for the agent, such as implementer")
    .option("--skill <name>", "a SKILL.md folder to point the agent to", collect)
    .option("--id <id>", "the new run's id")
    .option(...DETACH);
  examples(
    withExecutorFlags(withLimitFlags(withAgentFlags(goal))),
    'dogged goal "make the tests pass" --check "npm test"',
    'dogged goal "port src/ to ESM" --check "npm test" --agent codex --max-time 2h --worktree --detach',
    'dogged goal "explain how login works" --read-only',
  );
  handle<GoalFlags>(goal, (invocation, [objective = ""], flags) => {
    const { check: checks, skill: skills, protect, allowEdit, readOnly, worktree, judge, name, checkDir } = flags;
    const { fresh, compactEvery, role, id, detach } = flags;
    const terms = {
      objective,
      checks,
      protect,
      allowEdit,
      readOnly,
      worktree,
      judge,
      name,
      checkDir,
      fresh,
      compactEvery,
    };
    const input = {
      ...terms,
      role,
      skills,
      id,
      detach,
      ...agentIn(flags),
      ...executorIn(flags),
      limits: limitsIn(flags),
    };
    return invocation.drive(detach, (options) => invocation.dogged.goal(input, options));
  });

  const resume = program
    .command("resume")
    .description("carry on after a pause, a block, a failure or a crash")
    .argument("<id>")
    .option("--allow-edit <glob>", "lift a goal's protection here", collect)
    .option("--check <cmd>", "replace a goal's checks; repeat for more", collect)
    .option("--keep", "settle merge conflicts: your files stay as they are")
    .option("--undo", "put back the changed files that the run has stopped to ask about")
    .option(...DETACH);
  examples(
    withLimitFlags(withAgentFlags(resume)),
    "dogged resume last",
    "dogged resume fix-1 --max-turns 100 --detach",
  );
  handle<ResumeFlags & { keep?: boolean; undo?: boolean }>(resume, (invocation, [id = ""], flags) => {
    const { check: checks, allowEdit, keep, undo, detach } = flags;
    const input = { id, checks, allowEdit, keep, undo, detach, ...agentIn(flags), limits: limitsIn(flags) };
    return invocation.drive(detach, (options) => invocation.dogged.resume(input, options));
  });
}
