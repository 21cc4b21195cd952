export type { ArtifactFile } from "./artifacts.js";
export type { Lineage } from "./lineage.js";
export type { RunSummary, UnreadableRun } from "./summary.js";
export type { RunWarning } from "./warnings.js";
export type { NodeState, RunChange, StepMark } from "./watch-run.js";
export type { RunsChange } from "./watch-runs.js";
