export { describeLack, missingDependencies, nodeManagerOf, pendingInstall, setupCommandFor } from "./dependencies.js";
export { openRunWorktree, recordWorktree } from "./isolation.js";
export { type WorktreeMerge, worktreeMergeStep, worktreeSchema } from "./merge-step.js";
export { type Worktree, worktreeOpenStep } from "./open-step.js";
export { worktreeRemoveStep } from "./remove-step.js";
