export { chatOf } from "./chat-runs.js";
export { preferAgent } from "./host-agent.js";
export type { ChatNotice, ChatNotice as OwnerNotice } from "./notices.js";
export {
  type ChatNotifier,
  type ChatNotifier as OwnerNotifier,
  type ChatNotifierOptions,
  type ChatNotifierOptions as OwnerNotifierOptions,
  startChatNotifier,
  startChatNotifier as startOwnerNotifier,
} from "./notifier.js";
export { inputJsonSchema } from "./operation-tool.js";
export {
  type ChatContext,
  type ChatContext as OwnerContext,
  type ChatResult,
  type ChatResult as OwnerResult,
  type ChatTool,
  type ChatTool as OwnerTool,
  type GoalInput,
  isWorker,
} from "./tool.js";
export { builtInTools, builtInTools as ownerTools, chatTools, projectTools } from "./tools.js";
export { approvalsOf, runLine, runReport } from "./wording.js";
