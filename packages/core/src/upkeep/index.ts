export { RunImport, wholeEvents } from "./copy.js";
export { examineRuns, type RunHealth } from "./examine.js";
export { pruneSnapshots } from "./prune-snapshots.js";
export { type KeptWorktree, listWorktrees, removeSpentWorktree } from "./worktrees.js";
