export type { Application, Rewind } from "@dogged/core";
export type { AuditResult } from "./audit.js";
export { type DelegationTool, delegationTools } from "./delegation/tools.js";
export * from "./machine/index.js";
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
export { ALL_WORKER_TOOLS, toolsFor } from "./tools/tools-for.js";
export { type ToolReply, type WorkerTool, workerTools } from "./tools/worker-tools.js";
