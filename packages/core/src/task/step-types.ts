import type { StepType } from "../step/step-type.js";
import { agentStep } from "./agent-step.js";
import { childStep } from "./child-step.js";
import { commandStep } from "./command-step.js";
import { deadLetterStep } from "./dead-letter.js";
import { snapshotStep } from "./snapshot-step.js";
import { worktreeOpenStep, worktreeRemoveStep } from "./worktree.js";
import { worktreeMergeStep } from "./worktree-merge.js";

export const taskStepTypes: readonly StepType[] = [
  agentStep,
  commandStep,
  childStep,
  deadLetterStep,
  snapshotStep,
  worktreeOpenStep,
  worktreeMergeStep,
  worktreeRemoveStep,
];
