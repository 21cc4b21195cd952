export interface CallOptions {
  /** An aborted call throws the signal's reason. */
  readonly signal?: AbortSignal | undefined;
}

export interface Repository {
  readonly defaultBranch: string;
  /** Who the token acts as. It is empty for a token that belongs to no user, such as that of GitHub Actions. */
  readonly user: string;
  /** False only when the forge says so. It does not say for a token that belongs to no user. */
  readonly canPush: boolean;
}

export interface PullRequest {
  readonly number: number;
  readonly url: string;
  readonly title: string;
  readonly body: string;
  readonly state: "open" | "merged" | "closed";
  readonly draft: boolean;
  /** The name of the branch. */
  readonly head: string;
  /** It may lag a moment behind a push. */
  readonly headCommit: string;
  readonly base: string;
  /**
   * Undefined while the forge has not worked it out, and once the pull request is no longer open. Only `pullRequest` is
   * sure to ask. Gitea never tells for a draft whose base has moved on.
   */
  readonly conflicts: boolean | undefined;
}

export interface NewPullRequest {
  readonly head: string;
  readonly base: string;
  readonly title: string;
  readonly body: string;
  readonly draft: boolean;
}

export interface PullRequestChange {
  readonly title?: string;
  readonly body?: string;
  readonly draft?: boolean;
  /** Moves a stacked pull request onto another branch. */
  readonly base?: string;
}

export interface ForgeCheck {
  /** A check that runs again gets a new id. */
  readonly id: string;
  readonly name: string;
  readonly state: "pending" | "passed" | "failed";
  readonly summary?: string;
  readonly url?: string;
}

export interface ForgeComment {
  /** Unique over the three kinds. */
  readonly id: string;
  readonly author: string;
  readonly body: string;
  /** ISO 8601, in UTC. */
  readonly createdAt: string;
  readonly kind: "comment" | "review" | "line";
  readonly verdict?: "approved" | "changes-requested";
  readonly path?: string;
  readonly line?: number;
}

export interface ForgeIssue {
  readonly number: number;
  readonly title: string;
  readonly body: string;
  readonly url: string;
  readonly author: string;
}

/**
 * One repository on a forge. Every method throws a `ForgeError` when the forge fails it, and none tries again: a write
 * that throws `forge-unreachable` may have happened, so look before repeating it.
 */
export interface Forge {
  readonly kind: string;
  /** Proves the token and the repository. */
  repository(options?: CallOptions): Promise<Repository>;
  /** Of that branch of this repository, never of a fork: the open one, else the newest. */
  findPullRequest(head: string, options?: CallOptions): Promise<PullRequest | undefined>;
  /** A repository that has no drafts gets an ordinary pull request. */
  openPullRequest(request: NewPullRequest, options?: CallOptions): Promise<PullRequest>;
  updatePullRequest(number: number, change: PullRequestChange, options?: CallOptions): Promise<void>;
  pullRequest(number: number, options?: CallOptions): Promise<PullRequest>;
  /** The latest result of each check. */
  checks(commit: string, options?: CallOptions): Promise<ForgeCheck[]>;
  /** The end of the check's log, else its own output. The check's `url` is never fetched. */
  checkLog(check: ForgeCheck, options?: CallOptions): Promise<string | undefined>;
  /** Comments, submitted reviews and line comments, oldest first, without pending or dismissed reviews. */
  comments(number: number, options?: CallOptions): Promise<ForgeComment[]>;
  comment(number: number, body: string, options?: CallOptions): Promise<void>;
  /** Whether the user may write to the repository. False for strangers and deleted users. */
  canWrite(user: string, options?: CallOptions): Promise<boolean>;
  /** The open issues with that label, oldest first, without pull requests. An unknown label gives none. */
  issues(label: string, options?: CallOptions): Promise<ForgeIssue[]>;
}

export interface ForgeAddress {
  /** Where people browse the forge, such as `https://github.com`, with no slash at the end. */
  readonly url: string;
  /** `owner/name`. */
  readonly repository: string;
}

export interface ConnectOptions extends ForgeAddress {
  readonly token: string;
  readonly fetch?: typeof fetch | undefined;
  /** The time limit of one request, with its reply. The default is a minute. */
  readonly timeoutMs?: number | undefined;
}

export type Environment = Readonly<Record<string, string | undefined>>;

/** A kind of forge. */
export interface ForgeAdapter {
  readonly kind: string;
  /** Hosts that are known to be of this kind, so that a remote there needs no settings. */
  readonly hosts?: readonly string[];
  /** Every variable that may hold a token, so that callers can keep them from other programs. */
  readonly tokenVariables: readonly string[];
  findToken(address: ForgeAddress, env: Environment): Promise<string | undefined>;
  /** Sends nothing yet. */
  connect(options: ConnectOptions): Forge;
}
