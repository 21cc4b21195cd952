import type { StepType } from "../contracts/step-type.js";
import { rewindStep } from "../history/rewind.js";
import { agentStep } from "../task/agent-step.js";
import { childStep } from "../task/child-step.js";
import { commandStep } from "../task/command-step.js";
import { deadLetterStep } from "../task/dead-letter.js";
import { snapshotStep } from "../task/snapshot-step.js";
import { worktreeMergeStep } from "../worktree/merge-step.js";
import { worktreeOpenStep } from "../worktree/open-step.js";
import { worktreeRemoveStep } from "../worktree/remove-step.js";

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
