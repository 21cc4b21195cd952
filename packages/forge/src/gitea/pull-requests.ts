import { systemClock } from "@dogged/system";
import { z } from "zod";
import { type Client, createdSchema, textSchema } from "../common.js";
import type { Forge, PullRequest } from "../types.js";

// `label` keeps the name of a branch that was deleted, and `ref` does not.
const sideSchema = z.object({ label: z.string(), sha: z.string(), repo_id: z.number() });

const pullSchema = z.object({
  id: z.number(),
  number: z.number(),
  html_url: z.string(),
  title: z.string(),
  body: textSchema,
  state: z.enum(["open", "closed"]),
  merged: z.boolean(),
  draft: z.boolean().optional(),
  mergeable: z.boolean(),
  merge_base: textSchema,
  head: sideSchema,
  base: sideSchema,
});
type Pull = z.infer<typeof pullSchema>;

const DRAFT_PREFIX = /^(?:(?:WIP:|\[WIP\])\s*)+/i;

/** Gitea also says "not mergeable" while it is still trying to merge, so only an answer that lasts means a conflict. */
const PAUSES_MS = [250, 750, 2000];

const isDraft = ({ draft, title }: Pull): boolean => draft ?? DRAFT_PREFIX.test(title);
const titleOf = (title: string, draft: boolean): string =>
  (draft ? "WIP: " : "") + title.trim().replace(DRAFT_PREFIX, "");

function toPullRequest(pull: Pull): PullRequest {
  const { number, body, state } = pull;
  // No draft is called mergeable, but a branch that holds all of its base cannot conflict with it.
  const isClean = pull.mergeable || pull.merge_base === pull.base.sha;
  return {
    number,
    url: pull.html_url,
    title: titleOf(pull.title, false),
    body,
    state: pull.merged ? "merged" : state,
    draft: isDraft(pull),
    head: pull.head.label,
    headCommit: pull.head.sha,
    base: pull.base.label,
    conflicts: state === "open" && isClean ? false : undefined,
  };
}

type PullRequests = Pick<Forge, "findPullRequest" | "openPullRequest" | "updatePullRequest" | "pullRequest">;

export function pullRequests({ api, repo }: Client): PullRequests {
  return {
    async findPullRequest(head, call): Promise<PullRequest | undefined> {
      // There is no filter by branch. The newest come first, and `all` finds one that is reopened meanwhile.
      for (const state of ["open", "all"]) {
        for await (const pull of api.each(`${repo}/pulls`, { state }, z.array(pullSchema), call)) {
          if (pull.head.label === head && pull.head.repo_id === pull.base.repo_id) return toPullRequest(pull);
        }
      }
      return undefined;
    },
    async openPullRequest({ head, base, title, body, draft }, call): Promise<PullRequest> {
      const request = { head, base, title: titleOf(title, draft), body };
      return toPullRequest(await api.write("POST", `${repo}/pulls`, request, pullSchema, call));
    },
    async updatePullRequest(number, { title, body, base, draft }, call): Promise<void> {
      const path = `${repo}/pulls/${number}`;
      const now = await api.get(path, pullSchema, call);
      // Older versions empty a body that is left out.
      const change = { title: titleOf(title ?? now.title, draft ?? isDraft(now)), body: body ?? now.body, base };
      await api.write("PATCH", path, change, createdSchema, call);
    },
    async pullRequest(number, call): Promise<PullRequest> {
      for (let looks = 0; ; looks++) {
        const pull = toPullRequest(await api.get(`${repo}/pulls/${number}`, pullSchema, call));
        if (pull.state !== "open" || pull.draft || pull.conflicts === false) return pull;
        const pause = PAUSES_MS[looks];
        if (pause === undefined) return { ...pull, conflicts: true };
        await systemClock.sleep(pause, call);
      }
    },
  };
}
