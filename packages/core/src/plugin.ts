// The contracts: what a plugin's parts are, and what they are given.

export type {
  AgentCapabilities,
  AgentChoice,
  AgentDriver,
  AgentEvent,
  AgentExit,
  AgentLaunch,
  AgentReader,
  AgentReport,
  AgentRequest,
  DriverContext,
  Environment,
  SandboxNeeds,
} from "./contracts/driver.js";
export {
  type Command,
  isRunEvent,
  type JournalEvent,
  type KindEvent,
  type Outcome,
  type RunEvent,
} from "./contracts/events.js";
export type {
  AgentCall,
  AgentResult,
  CallContext,
  CommandCall,
  CommandResult,
  Executor,
  ExecutorAbilities,
  ExecutorKind,
  ExecutorOptions,
  ProcessLaunch,
} from "./contracts/executor.js";
export type { Host } from "./contracts/host.js";
export type { LaunchDetails, LaunchWrapper, WrappedProcess } from "./contracts/launch-wrapper.js";
export type { Limits } from "./contracts/limits.js";
export type { NodeContext, NodeKind, NodeResult, PrepareContext, PreparedNode } from "./contracts/node-kind.js";
export type { Observer } from "./contracts/observer.js";
export { type Profile, type ProfileRequest, profileSchema } from "./contracts/profile.js";
export type { ResumeRequest } from "./contracts/resume-request.js";
export type { ExtendedRun, Patch, PlannedRun, ResumedRun, RunExtension } from "./contracts/run-extension.js";
export type { Decision, NewRun, Prepared, RunContext, RunKind } from "./contracts/run-kind.js";
export type { RunState } from "./contracts/run-state.js";
export type { Alert, Fact, PendingApproval, Question, RunOverview, RunView } from "./contracts/run-view.js";
export type { Attempt, StepSummary, StepType } from "./contracts/step-type.js";
export { addUsage, NO_USAGE, type Usage } from "./contracts/usage.js";

export { agentShape, runIdSchema, steeringShape } from "./operations/inputs.js";
export * from "./operations/operation.js";
export type * from "./operations/plugin.js";
export type { Line, Rendering, Style } from "./operations/rendering.js";

// The work that the core does for a plugin.

export { DoggedError, PROGRAM } from "@dogged/errors";
export { parseInput } from "@dogged/text";
export { assertUsable } from "./agent/usable.js";
export { createLocalExecutor } from "./executor/local-executor.js";
export { timerStep } from "./step/timer.js";
export {
  type Approvals,
  approvalEventSchema,
  awaitApproval,
  budgetStop,
  childStep,
  decideApproval,
  findReview,
  pendingApprovals,
  reduceApprovals,
  requestsOf,
  runAgentTask,
  runChildTask,
  runCommandTask,
  snapshotStep,
  stopFor,
} from "./task/index.js";
