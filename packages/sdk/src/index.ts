export type { WorkerEvent, WorkerOptions } from "@dogged/cluster";
export {
  type Alert,
  type Artifact,
  allProjects,
  clip,
  concernLines,
  counted,
  createRedactor,
  dollars,
  type Evidence,
  type Fact,
  type Finding,
  firstLines,
  formatDuration,
  isActive,
  type JournalEvent,
  type LimitSettings,
  type Line,
  listed,
  lostRunsHint,
  noteTermination,
  type Outstanding,
  type PendingApproval,
  type Plugin,
  parseDuration,
  partsText,
  plainText,
  type Question,
  type Rendering,
  type ReportEntry,
  type RunEvidence,
  type RunHeadline,
  type RunPart,
  type RunReport,
  type RunStatus,
  type RunUpdate,
  type RunView,
  redactJson,
  renderedText,
  type ShownFile,
  type Style,
  statusText,
  styled,
  table,
  totalTokens,
  type WorkSize,
} from "@dogged/core";
export type { GraphEntry, NodeDetail, NodeView, RerunPlan, Validation } from "@dogged/dag";
export type { GoalView, Turn } from "@dogged/goal-loop";
export type { ScriptView } from "@dogged/script";
export type { ChangedFile, TreePair } from "@dogged/workspace";
export type { CallOptions } from "./call.js";
export * from "./chat/index.js";
export { mayHavePlugins } from "./config/files.js";
export type { Config } from "./config/schema.js";
export { describeEvent } from "./describe.js";
export { renderDigest } from "./digest/render.js";
export type { Digest, DigestRun } from "./digest/types.js";
export { type Dogged, openDogged, operations } from "./dogged.js";
export { errorData } from "./errors.js";
export { glanceAtDigest, glanceAtHeadlines, glanceAtRun, glanceAtRuns } from "./glance.js";
export { keepHeapSmall } from "./heap.js";
export { declareFields, usageText } from "./offer/command-line.js";
export { type CommandSpec, commandSpecs, fieldsOf } from "./offer/command-spec.js";
export { type FieldSpec, inputFrom, parseField } from "./offer/field-text.js";
export { mayCall, pageFieldsOf } from "./offer/fields.js";
export { withFilesRead } from "./offer/from-file.js";
export { chosenCall, isRunView, resultText } from "./offer/results.js";
export type { Operation } from "./operation.js";
export type { LogEntry } from "./operations/logs.js";
export { builtInPlugins } from "./plugins.js";
export { reportMarkdown } from "./report/markdown.js";
export { serveDetached } from "./serve-detached.js";
export { serveWorker } from "./serve-worker.js";
export type { DoggedOptions, Session } from "./session.js";
export type { ArtifactFile } from "./views/artifacts.js";
export type { ChangeSummary } from "./views/changes.js";
export type { Lineage } from "./views/lineage.js";
export type { Review, Undoing } from "./views/review.js";
export type { RunSummary, UnreadableRun } from "./views/summary.js";
export type { RunWarning } from "./views/warnings.js";
export type { NodeState, RunChange, StepMark } from "./views/watch-run.js";
export type { RunsChange } from "./views/watch-runs.js";
export { caveatLines, sizeText } from "./views/work-text.js";
