export {
  clip,
  createRedactor,
  formatDuration,
  isActive,
  type JournalEvent,
  listed,
  lostRunsHint,
  type Plugin,
  parseDuration,
  plainText,
  type RunHeadline,
  type RunStatus,
  type RunUpdate,
  type RunView,
  redactJson,
  totalTokens,
} from "@dogged/core";
export type { NodeView, RerunPlan } from "@dogged/dag";
export type { GoalView } from "@dogged/goal-loop";
export type { ScriptView } from "@dogged/script";
export type { WorkerEvent } from "./cluster.js";
export type { Config } from "./config/schema.js";
export { describeEvent } from "./describe.js";
export { type Dogged, openDogged } from "./dogged.js";
export { errorData } from "./errors.js";
export { glanceAtHeadlines, glanceAtRun, glanceAtRuns } from "./glance.js";
export type { LimitSettings } from "./limits.js";
export type { CallOptions, Operation } from "./operation.js";
export { operations } from "./operations/index.js";
export type { LogEntry } from "./operations/logs.js";
export { serveWorker, type WorkerOptions } from "./operations/worker.js";
export type { Validation } from "./operations/workflows.js";
export * from "./owner/index.js";
export { builtInPlugins } from "./plugins.js";
export { reportMarkdown } from "./report/markdown.js";
export type { Artifact, ReportEntry, RunReport } from "./report/report.js";
export { serveDetached } from "./serve-detached.js";
export type { DoggedOptions, Session } from "./session.js";
export type * from "./views/types.js";
