export type { Application, Rewind } from "@dogged/core";
export { type DelegationTool, delegationTools } from "./delegation/tools.js";
export { signalIn } from "./machine/claims.js";
export { driveGoal, type GoalHost } from "./machine/drive.js";
export {
  type CheckResult,
  type Claim,
  type Files,
  type GoalEvent,
  goalEventSchema,
  hasPassed,
  type Judgement,
  type TurnResult,
  type Verification,
} from "./machine/events.js";
export { type GoalAction, nextAction } from "./machine/next-action.js";
export { DEFAULT_GOAL_LIMITS, type GoalRules, type GoalState, initialGoal } from "./machine/state.js";
export { transition } from "./machine/transition.js";
export { goalPlugin } from "./plugin.js";
export { type GoalRequest, goalAmendmentsSchema, goalRequestSchema } from "./run/contract.js";
export { diffGoal, type GoalDiff, goalChanges } from "./run/history.js";
export {
  applyGoal,
  forceGoal,
  type Reverification,
  rewindGoal,
  verifyGoal,
} from "./run/operations.js";
export type { Turn } from "./run/turns.js";
export type { GoalView } from "./run/view.js";
export { type RunGoalOptions, runGoal, type WorkerRequest } from "./run-goal.js";
export { type Receipt, receiptSchema } from "./steps/receipt.js";
export { type ToolReply, type WorkerTool, workerTools } from "./tools/worker-tools.js";
