import type { ConnectOptions, ForgeAdapter, ForgeCheck, ForgeComment } from "../types.js";

export interface ReviewRequest {
  readonly body: string;
  readonly verdict?: ForgeComment["verdict"];
  /** Written, but not submitted. */
  readonly pending?: boolean;
  readonly lines?: readonly { readonly path: string; readonly line: number; readonly body: string }[];
}

export interface IssueRequest {
  readonly title: string;
  readonly body?: string;
  readonly labels: readonly string[];
}

/** A new repository with one commit on `main`, and the ways in which other people act on it without the adapter. */
export interface TestRepository {
  readonly connection: ConnectOptions;
  /** The token's user and `writer` may write, and `reader` may only read. `stranger` has an account, and no access. */
  readonly users: Readonly<Record<"self" | "writer" | "reader" | "stranger", string>>;
  /** Commits `files` to the branch, which starts from `main` if it is new. Gives the commit. */
  push(branch: string, files: Readonly<Record<string, string>>): Promise<string>;
  deleteBranch(branch: string): Promise<void>;
  /** Opens a pull request from a branch of that name in a fork. */
  openFromFork(branch: string): Promise<void>;
  postStatus(commit: string, status: Omit<ForgeCheck, "id">): Promise<void>;
  comment(number: number, user: string, body: string): Promise<void>;
  /** Gives the id for `dismiss`. */
  review(number: number, user: string, review: ReviewRequest): Promise<number>;
  dismiss(number: number, review: number): Promise<void>;
  merge(number: number): Promise<void>;
  /** Closes a pull request or an issue. */
  close(number: number): Promise<void>;
  /** As `writer`. Gives its number. */
  openIssue(issue: IssueRequest): Promise<number>;
  /** Adds labels to a pull request or an issue. */
  label(number: number, labels: readonly string[]): Promise<void>;
}

export interface ConformanceSubject {
  readonly adapter: ForgeAdapter;
  /** Called once for each case. To prove paging, set the forge to give at most 2 items on a page. */
  createRepository(): Promise<TestRepository>;
}

export interface ConformanceCase {
  readonly name: string;
  /** Rejects if the adapter breaks the rule. */
  run(): Promise<void>;
}
