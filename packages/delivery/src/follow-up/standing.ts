import type { ForgeCheck, ForgeComment, PullRequest } from "@dogged/forge";
import { isOfRun, isOwn } from "../remote/wording.js";

/** A pull request at one moment. `comments` are those that may steer the run. */
export interface Look {
  readonly pullRequest: PullRequest;
  /** Its branch has gone on from the commit that it shows. */
  readonly isBehind: boolean;
  readonly checks: readonly ForgeCheck[];
  readonly comments: readonly ForgeComment[];
}

export const ENDING_NAMES = ["green", "merged", "merged-earlier", "closed"] as const;
export type Ending = (typeof ENDING_NAMES)[number];

export type Standing =
  | { readonly type: "ended"; readonly ending: Ending }
  | { readonly type: "waiting"; readonly for: string }
  | {
      readonly type: "asking";
      readonly checks: readonly ForgeCheck[];
      readonly comments: readonly ForgeComment[];
      readonly conflicts: boolean;
    };

export const checkKey = (head: string, { id }: Pick<ForgeCheck, "id">): string => `check ${head} ${id}`;
export const commentKey = ({ id }: Pick<ForgeComment, "id">): string => `comment ${id}`;
export const conflictKey = (head: string): string => `conflict ${head}`;

/** The comments that ask for something. Those before another run's last reply were that run's to answer. */
export function requestsAmong(all: readonly ForgeComment[], run: string, user: string): ForgeComment[] {
  // Anyone can copy a mark, so where the token has no name, only an app's counts.
  const isSurelyOwn = (comment: ForgeComment): boolean =>
    isOwn(comment, user) && (user !== "" || comment.author.endsWith("[bot]"));
  const since = all.findLastIndex((comment) => isSurelyOwn(comment) && !isOfRun(comment.body, run));
  return all.slice(since + 1).filter((comment, at, later) => {
    const { verdict, body, author } = comment;
    if (isOwn(comment, user) || verdict === "approved") return false;
    if (verdict !== "changes-requested") return body.trim() !== "";
    return !later.slice(at).some((other) => other.author === author && other.verdict === "approved");
  });
}

/** Pure. No checks yet is not green, and nor is a failure that a round has answered without mending it. */
export function standingOf({ pullRequest, isBehind, ...look }: Look, answered: readonly string[]): Standing {
  const { state, headCommit: head } = pullRequest;
  if (state !== "open") return { type: "ended", ending: state === "merged" && isBehind ? "merged-earlier" : state };
  if (isBehind) return { type: "waiting", for: "the forge to show the last push" };
  const failed = look.checks.filter((check) => check.state === "failed");
  const checks = failed.filter((check) => !answered.includes(checkKey(head, check)));
  const comments = look.comments.filter((comment) => !answered.includes(commentKey(comment)));
  const conflicts = pullRequest.conflicts === true && !answered.includes(conflictKey(head));
  if (checks.length + comments.length > 0 || conflicts) return { type: "asking", checks, comments, conflicts };
  if (failed.length > 0) return { type: "waiting", for: "a failed check to run again" };
  if (pullRequest.conflicts) return { type: "waiting", for: "a conflict to be resolved" };
  if (look.checks.length === 0) return { type: "waiting", for: "a first check" };
  if (look.checks.some((check) => check.state === "pending")) return { type: "waiting", for: "the checks" };
  if (pullRequest.conflicts === undefined) return { type: "waiting", for: "the forge to look for conflicts" };
  return { type: "ended", ending: "green" };
}
