// What a pure state machine needs of the core. It loads no module of Node's.
export { PROGRAM } from "@dogged/errors";
export { shellWord } from "@dogged/shell-commands/pure";
export * from "@dogged/text/pure";
export * from "./agent/prompt-text.js";
export {
  afterFailure,
  afterWait,
  decideRetry,
  hasTimedOut,
  type RetryState,
  situationOf,
  wasCutShort,
  withAgent,
} from "./agent/retry-policy.js";
export { conversationSchema } from "./contracts/driver.js";
export type { Outcome } from "./contracts/events.js";
export { agentResultSchema, commandResultSchema } from "./contracts/executor.js";
export * from "./contracts/limits.js";
export { profileSchema } from "./contracts/profile.js";
export { protectionSchema } from "./contracts/protection.js";
export type { StepRef } from "./contracts/run-state.js";
export * from "./contracts/usage.js";
export { budgetOutcome } from "./task/budget.js";
