export { advanceBranch, assertMovable, type BranchMove, branchTip } from "./branches.js";
export { mergeIntoFiles, switchTo } from "./combine-commits.js";
export {
  detachAt,
  makeCommit,
  makeInterimCommit,
  type NewCommit,
  type StartingPoint,
  stageChanges,
  takeOverWorktree,
  unseenChanges,
} from "./commits.js";
export type { ChangedFile, ComparedContents, FileVersion, LineEdit } from "./compare.js";
export type { FileSource, TreePair } from "./compose.js";
export type { WriteListener } from "./context.js";
export { copyTree } from "./copy.js";
export type { Damage } from "./damage.js";
export { findWorkspace, type Workspace } from "./find-workspace.js";
export { sinceCommit } from "./from-commit.js";
export { MAY_SAY_NO, runGit, withoutRepositoryVariables } from "./git.js";
export { ignoredFiles, isRemadeFolder } from "./ignored-files.js";
export type { KeptCommits } from "./keep-commits.js";
export type { Link } from "./links.js";
export type { Conflict, MergeOptions, MergeResult } from "./merge.js";
export type { ConflictingLines } from "./merge-file.js";
export type { PathsOption } from "./names.js";
export { noteGivenFiles } from "./only-copies.js";
export { pathsBetween } from "./paths-between.js";
export { type PruneOptions, pruneStore } from "./prune.js";
export type { SkipReason } from "./read-file.js";
export { type HeadMark, headMarkSchema, markHead } from "./reflog.js";
export { packStore, storeSize } from "./repack.js";
export { type RepairWorktreeOptions, repairWorktree } from "./repair-worktree.js";
export { replacedByCheckout } from "./replaced-by-checkout.js";
export { type Checkout, commitAt, isAncestor, openCheckout } from "./repository.js";
export { linkedWorktrees, repositoryMarks } from "./repository-facts.js";
export type { KeptFile, RestoreOptions, RestoreResult } from "./restore.js";
export {
  type FreezeOptions,
  freezeRules,
  nestedRepositories,
  type SnapshotRules,
  snapshotRulesSchema,
} from "./rules.js";
export type { GrowthListener, Skipped, Snapshot } from "./scanner.js";
export { openSnapshots, type Snapshots, type SnapshotsOptions } from "./snapshots.js";
export {
  openTransferCommit,
  openTransferCommit as openParcel,
  packTransferCommit,
  packTransferCommit as packParcel,
  type TransferCommit,
  type TransferCommit as Parcel,
  type TransferContent,
  type TransferContent as ParcelContent,
  treeWithout,
} from "./transfer-commit.js";
export { type Change, changeSchema, EMPTY_TREE } from "./trees.js";
export { type Edit, uncommittedEdits, uncommittedPaths, unmergedBranches } from "./uncommitted.js";
export { untrackedFiles } from "./untracked.js";
export {
  type CreateWorktreeOptions,
  createWorktree,
  createWorktreeAt,
  type RemoveWorktreeOptions,
  removeWorktree,
  type WorktreeOptions,
  type WorktreeRemoval,
} from "./worktree.js";
