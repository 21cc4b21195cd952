import { ignoring } from "@dogged/errors";
import { z } from "zod";
import { hasWritePermission, issuesWith, postComment, repositorySchema } from "../common.js";
import { createApi, repositoryPath, unlessOffered } from "../http/api.js";
import { nextByLink } from "../http/paging.js";
import type { ConnectOptions, Forge, Repository } from "../types.js";
import { checks } from "./checks.js";
import { comments } from "./comments.js";
import { pullRequests } from "./pull-requests.js";

/** As opposed to GitHub Enterprise Server. */
export const isHosted = ({ host }: URL): boolean => host === "github.com" || host.endsWith(".ghe.com");

export function connect(options: ConnectOptions): Forge {
  const web = new URL(`${options.url.replace(/\/$/, "")}/`);
  const root = isHosted(web) ? `https://api.${web.host}/` : `${web.href}api/v3/`;
  const api = createApi({
    ...options,
    root,
    headers: { accept: "application/vnd.github+json", "x-github-api-version": "2022-11-28" },
    tokenHint:
      "Run `gh auth login`, or set GH_TOKEN to a token that may write the repository's contents and pull requests, and read its checks, statuses, actions and issues.",
    pageQuery: { per_page: "100" },
    nextPage: nextByLink,
  });
  const client = { api, repo: repositoryPath(options.repository) };
  return {
    kind: "github",
    ...pullRequests(client, isHosted(web) ? "graphql" : "../graphql"),
    ...checks(client),
    async repository(call): Promise<Repository> {
      const { default_branch, archived, permissions } = await api.get(client.repo, repositorySchema, call);
      const user = await api.get("user", z.object({ login: z.string() }), call).catch(unlessOffered);
      // `permissions` are a user's, and say nothing about an app's token.
      const canPush = !archived && (!user || permissions?.push !== false);
      return { defaultBranch: default_branch, user: user?.login ?? "", canPush };
    },
    comments: (number, call) => comments(client, number, call),
    comment: (number, body, call) => postComment(client, number, body, call),
    canWrite: async (user, call) =>
      (await hasWritePermission(client, user, call).catch(ignoring("forge-not-found"))) ?? false,
    issues: (label, call) => issuesWith(client, label, { sort: "created", direction: "asc" }, call),
  };
}
