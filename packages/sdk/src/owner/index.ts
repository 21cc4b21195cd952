export { chatOf } from "./chat-runs.js";
export { preferAgent } from "./host-agent.js";
export type { OwnerNotice } from "./notices.js";
export { type OwnerNotifier, type OwnerNotifierOptions, startOwnerNotifier } from "./notifier.js";
export {
  type GoalInput,
  inputJsonSchema,
  isWorker,
  type OwnerContext,
  type OwnerResult,
  type OwnerTool,
} from "./tool.js";
export { ownerTools } from "./tools.js";
export { approvalsOf, type PendingApproval, runLine, runReport } from "./wording.js";
