export type { ArtifactFile } from "./artifacts.js";
export type { Lineage } from "./lineage.js";
export type { GraphEntry, NodeDetail } from "./nodes.js";
export type { StepMark } from "./step-marks.js";
export type { RunSummary, UnreadableRun } from "./summary.js";
export type { Turn } from "./turns.js";
export type { RunWarning } from "./warnings.js";
export type { NodeState, RunChange } from "./watch-run.js";
export type { RunsChange } from "./watch-runs.js";
