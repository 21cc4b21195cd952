export { withoutCredentials } from "./git-remote.js";
export { type CallName, refPrefixOf, workflowIdOf } from "./names.js";
export * from "./plugin.js";
export { DEFAULT_TASK_QUEUE, type ExecutorSettings, type WorkerEvent, type WorkerSettings } from "./settings.js";
