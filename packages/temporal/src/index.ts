export { temporalExecutor } from "./coordinator/kind.js";
export { withoutCredentials } from "./git-remote.js";
export { type CallName, refPrefixOf, workflowIdOf } from "./names.js";
export { runWorker, serveWorker, type TemporalConfig, temporalPlugin, type WorkerOptions } from "./plugin.js";
export { DEFAULT_TASK_QUEUE, type ExecutorSettings, type WorkerEvent, type WorkerSettings } from "./settings.js";
