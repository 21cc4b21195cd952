import { rewindStep } from "../history/rewind.js";
import type { StepType } from "../step/step-type.js";
import { worktreeMergeStep } from "../worktree/merge-step.js";
import { worktreeOpenStep } from "../worktree/open-step.js";
import { worktreeRemoveStep } from "../worktree/remove-step.js";
import { agentStep } from "./agent-step.js";
import { childStep } from "./child-step.js";
import { commandStep } from "./command-step.js";
import { deadLetterStep } from "./dead-letter.js";
import { snapshotStep } from "./snapshot-step.js";

export const taskStepTypes: readonly StepType[] = [
  agentStep,
  commandStep,
  childStep,
  deadLetterStep,
  snapshotStep,
  rewindStep,
  worktreeOpenStep,
  worktreeMergeStep,
  worktreeRemoveStep,
];
