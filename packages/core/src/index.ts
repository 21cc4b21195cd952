export * from "./agent/driver.js";
export * from "./agent/profile.js";
export * from "./agent/recovery.js";
export * from "./agent/usage.js";
export * from "./commands/index.js";
export * from "./executor/executor.js";
export * from "./executor/index.js";
export * from "./guard/index.js";
export * from "./history/index.js";
export type { Defaults, Host } from "./plugin/host.js";
export type * from "./plugin/node-kind.js";
export type { ExecutorKind, Observer, Plugin } from "./plugin/plugin.js";
export type { Registry } from "./plugin/registry.js";
export {
  type Command,
  type FileReport,
  isRunEvent,
  type JournalEvent,
  type KindEvent,
  kindEventsOf,
  type Outcome,
  outcomeSchema,
  RUN_FORMAT,
  type RunEvent,
  type RunEventOf,
  type RunWorktree,
} from "./run/events.js";
export type * from "./run/kind.js";
export * from "./run/limits.js";
export { isFinal, type OpenStep, type RunState, type StepRef } from "./run/state.js";
export { isActive, type RunStatus, type RunView } from "./run/view.js";
export type { DeliveryOptions } from "./runtime/deliver.js";
export type { RuntimeOptions } from "./runtime/host.js";
export { assertIdle } from "./runtime/idle.js";
export type { EventOptions, RunList } from "./runtime/inspect.js";
export { hostFor } from "./runtime/remote.js";
export {
  createRuntime,
  type OperateOptions,
  type RunHandle,
  type Runtime,
  type StartRequest,
} from "./runtime/runtime.js";
export type { RunUpdate, Watcher } from "./runtime/services.js";
export { hadWriter } from "./runtime/writers.js";
export type * from "./step/step-type.js";
export { timerStep } from "./step/timer.js";
export { assertNotImported } from "./store/imported.js";
export { loadRun } from "./store/load-run.js";
export { lostRunsHint } from "./store/lost-runs.js";
export { fileNameFor, type ProjectPaths, projectPaths, type RunPaths, runPaths } from "./store/paths.js";
export { openPayloads, type Payloads } from "./store/payloads.js";
export { findProject, type Project, pathWithin } from "./store/project.js";
export { childRunId, matchRunId, newRunId, runIds, topRunId } from "./store/run-ids.js";
export { newestFirst, type RunHeadline, savedHeadlines, savedView, savedViews } from "./store/saved-view.js";
export { readSnapshots } from "./store/snapshots.js";
export * from "./task/index.js";
export * from "./text/index.js";
export * from "./upkeep/index.js";
export * from "./worktree/index.js";
