export { waitThroughRecoveries } from "./follow.js";
export type { RerunPlan } from "./plan.js";
export { withRecovery } from "./recover.js";
export { childOf } from "./recovery-lease.js";
export { type RerunOptions, rerunOptionsSchema } from "./request.js";
export { previewRerun, type RerunHandle, type RerunRequest, startRerun } from "./stage.js";
