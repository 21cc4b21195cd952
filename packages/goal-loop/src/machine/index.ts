// The goal's state machine alone. Nothing here reads a file, starts a process or looks at a clock.
export { type Signal, signalIn } from "./claims.js";
export { driveGoal, type GoalHost } from "./drive.js";
export {
  type CheckResult,
  type Claim,
  type Compaction,
  type Files,
  type GoalEvent,
  goalEventSchema,
  hasPassed,
  type Judgement,
  type TurnResult,
  type Verification,
} from "./events.js";
export { type GoalAction, nextAction } from "./next-action.js";
export { joinPrompt, type PromptSetting, promptParts } from "./prompt.js";
export { DEFAULT_GOAL_LIMITS, type GoalRules, type GoalState, initialGoal, type OpenClaim } from "./state.js";
export { transition } from "./transition.js";
