import type { Plugin } from "@dogged/core";
import { goalOperations } from "./operations.js";
import { goalChanges } from "./run/history.js";
import { goalKind } from "./run/kind.js";
import { applyGoal, rewindGoal } from "./run/operations.js";
import { checksStep } from "./steps/checks.js";
import { compactStep } from "./steps/compact.js";
import { adoptWorkStep, earlierWorkStep } from "./steps/earlier-work.js";
import { installStep } from "./steps/install.js";
import { judgeStep } from "./steps/judge.js";
import { receiptStep } from "./steps/receipt.js";
import { rewindStep } from "./steps/rewind.js";
import { turnStep } from "./steps/turn.js";

/** Brings the run kind `goal`, whose request is a `GoalRequest`, and the operations on it. */
export const goalPlugin: Plugin & { readonly operations: typeof goalOperations } = {
  name: "goal-loop",
  runKinds: [goalKind],
  stepTypes: [
    ...[turnStep, compactStep, checksStep, judgeStep, receiptStep, rewindStep],
    ...[earlierWorkStep, adoptWorkStep, installStep],
  ],
  operations: goalOperations,
  // A goal keeps its turns and its worktree in a record of its own.
  overrides: [{ kind: "goal", changes: goalChanges, rewind: rewindGoal, apply: applyGoal }],
};
