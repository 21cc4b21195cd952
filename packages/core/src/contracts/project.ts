/** A workspace, and where its runs are stored. */
export interface Project {
  /** The workspace that the caller is in. */
  readonly root: string;
  /** The checkout that the project is named after; it differs from `root` in a linked worktree. */
  readonly mainRoot: string;
  /** The user's state directory. */
  readonly home: string;
  /** This project's part of it. */
  readonly directory: string;
}
