export { RunImport, wholeEvents } from "./copy.js";
export { examineRuns, type RunHealth } from "./examine.js";
export { examineSnapshots, pruneSnapshots } from "./snapshots.js";
export { type KeptWorktree, listWorktrees, removeSpentWorktree } from "./worktrees.js";
