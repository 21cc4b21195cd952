export { PROGRAM } from "@dogged/errors";
export {
  hiddenFailures,
  manifestIn,
  namedScripts,
  readShell,
  type ShellOperator,
  type SimpleCommand,
  shellWord,
  textReader,
} from "@dogged/shell-commands";
export {
  clip,
  clipTail,
  createRedactor,
  escapeRegExp,
  firstLine,
  formatDuration,
  listed,
  MASK,
  oneLine,
  parseDuration,
  parseInput,
  parseWritten,
  plainText,
  type Redactor,
  readFileBytes,
  readTextFile,
  readTextStream,
  redactJson,
  secretsOf,
  suggest,
} from "@dogged/text";
export {
  describeFinding,
  type Finding,
  usefulOutput,
  type VerifierOptions,
  verifierOptionsSchema,
} from "@dogged/verifier/schema";
export {
  type Application,
  type ApplyOptions,
  applyRun,
  applyWorktree,
  assertWorktreeKept,
  freshStep,
} from "./actions/apply.js";
export { type Rewind, rewindRun } from "./actions/rewind.js";
export { describeFailure } from "./agent/describe-failure.js";
export type { RetryDecision as Recovery, RetrySituation as RecoverySituation } from "./agent/retry-policy.js";
export { agentAt, decideRetry, decideRetry as recoveryFor, mayHaveRefused, wasCutShort } from "./agent/retry-policy.js";
export { assertUsable } from "./agent/usable.js";
export * from "./branch/index.js";
export type { Approval } from "./contracts/approval.js";
export * from "./contracts/driver.js";
export {
  type Command,
  commandSchema,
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
} from "./contracts/events.js";
export * from "./contracts/executor.js";
export { durationOf } from "./contracts/executor.js";
export type { Defaults, Host } from "./contracts/host.js";
export type * from "./contracts/launch-wrapper.js";
export * from "./contracts/limits.js";
export type * from "./contracts/node-kind.js";
export type { Observer } from "./contracts/observer.js";
export * from "./contracts/profile.js";
export type { Project } from "./contracts/project.js";
export type { Registry } from "./contracts/registry.js";
export type { ResumeRequest } from "./contracts/resume-request.js";
export type * from "./contracts/run-extension.js";
export type * from "./contracts/run-kind.js";
export type { KeyedConcerns, OpenStep, RunState, StepRef } from "./contracts/run-state.js";
export type * from "./contracts/run-view.js";
export type * from "./contracts/step-type.js";
export * from "./contracts/usage.js";
export { type Verified, verifiedSchema } from "./contracts/verified.js";
export * from "./contracts/work.js";
export * from "./executor/index.js";
export * from "./guard/index.js";
export * from "./history/index.js";
export * from "./operations/index.js";
export { concernsIn, concernsOf, withConcerns } from "./run/concerns.js";
export { assertNoFollowUp, followUpOf, nameFollowUp } from "./run/follow-up.js";
export { loadRun, readSnapshots } from "./run/read.js";
export { isActive, isFinal } from "./run/status.js";
export { type UnstoppedRun, unstoppedRuns } from "./run/unstopped.js";
export { hostFor } from "./runtime/abilities.js";
export type { DeliveryOptions } from "./runtime/deliver.js";
export type { RuntimeOptions } from "./runtime/host.js";
export { hadWriter, type RunList } from "./runtime/inspect.js";
export { checkStart } from "./runtime/prepare-run.js";
export type * from "./runtime/runtime.js";
export { createRuntime } from "./runtime/runtime.js";
export { noteTermination } from "./runtime/termination.js";
export { assertIdle } from "./runtime/workspace-lease.js";
export type { RunUpdate, Watcher } from "./step/services.js";
export { timerStep } from "./step/timer.js";
export { launchWrapping, type WrappedPlace } from "./step/wrap-launch.js";
export { megabytes, NOTABLE_GROWTH_BYTES } from "./store/growth.js";
export { headlineOf, type RunHeadline, savedHeadlines } from "./store/headlines.js";
export { assertNotImported } from "./store/imported.js";
export { lostRunsHint } from "./store/lost-runs.js";
export { importOptional, type OptionalPackage } from "./store/optional-package.js";
export { fileNameFor, type ProjectPaths, projectPaths, type RunPaths, runPaths } from "./store/paths.js";
export { openPayloads, type Payloads } from "./store/payloads.js";
export {
  allProjects,
  ensureProject,
  findProject,
  isProjectInPlace,
  pathWithin,
  unrecordedProjects,
} from "./store/project.js";
export { CHILD_NOTE, childRunId, matchRunId, newRunId, runIds, topRunId } from "./store/run-ids.js";
export {
  newestFirst,
  savedView,
  savedViews,
  saveMeasures,
} from "./store/saved-view.js";
export { allSecretArgs, projectRedactor } from "./store/secret-args.js";
export { writeInside } from "./store/write-inside.js";
export * from "./task/index.js";
export { RunImport, wholeEvents } from "./upkeep/copy.js";
export { examineRuns, type RunHealth } from "./upkeep/examine.js";
export { sweepLeases, sweepRunFiles } from "./upkeep/leftovers.js";
export { sweepProcesses } from "./upkeep/processes.js";
export { examineSnapshots, pruneSnapshots, snapshotStoreSize } from "./upkeep/snapshots.js";
export { type KeptWorktree, listWorktrees, removeSpentWorktree } from "./upkeep/worktrees.js";
export * from "./verify/index.js";
export * from "./worktree/index.js";
export { onlyJudges } from "./worktree/merge-checks.js";
