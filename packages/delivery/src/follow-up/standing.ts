import type { ForgeCheck, ForgeComment, PullRequest } from "@dogged/forge";
import type { Delivered } from "../data.js";
import { isOfRun, isOwn } from "../remote/wording.js";

/** A pull request at one moment. `comments` are those that may steer the run. */
export interface Look {
  readonly pullRequest: PullRequest;
  readonly checks: readonly ForgeCheck[];
  readonly comments: readonly ForgeComment[];
}

export type Ending = "green" | "merged" | "closed";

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
  const since = all.findLastIndex((comment) => isOwn(comment, user) && !isOfRun(comment.body, run));
  return all.slice(since + 1).filter((comment, at, later) => {
    const { verdict, body, author } = comment;
    if (isOwn(comment, user) || verdict === "approved") return false;
    if (verdict !== "changes-requested") return body.trim() !== "";
    return !later.slice(at).some((other) => other.author === author && other.verdict === "approved");
  });
}

/** Pure. No checks yet is not green, and nor is a failure that a round has answered without mending it. */
export function standingOf(
  { pullRequest, ...look }: Look,
  { pushed, answered }: Pick<Delivered, "pushed" | "answered">,
): Standing {
  const { state, headCommit: head } = pullRequest;
  if (state !== "open") return { type: "ended", ending: state };
  if (pushed.slice(0, -1).includes(head)) return { type: "waiting", for: "the forge to show the last push" };
  const failed = look.checks.filter((check) => check.state === "failed");
  const checks = failed.filter((check) => !answered.includes(checkKey(head, check)));
  const comments = look.comments.filter((comment) => !answered.includes(commentKey(comment)));
  const conflicts = pullRequest.conflicts === true && !answered.includes(conflictKey(head));
  if (checks.length + comments.length > 0 || conflicts) return { type: "asking", checks, comments, conflicts };
  if (failed.length > 0) return { type: "waiting", for: "a failed check to run again" };
  if (look.checks.length === 0) return { type: "waiting", for: "a first check" };
  if (look.checks.some((check) => check.state === "pending")) return { type: "waiting", for: "the checks" };
  if (pullRequest.conflicts === undefined) return { type: "waiting", for: "the forge to look for conflicts" };
  return { type: "ended", ending: "green" };
}
