import { z } from "zod";
import { firstToken, issuesWith, postComment, repositorySchema } from "../common.js";
import { createApi, repositoryPath, unlessOffered } from "../http/api.js";
import { nextByCount } from "../http/paging.js";
import type { ConnectOptions, Forge, ForgeAdapter, Repository } from "../types.js";
import { canWrite } from "./can-write.js";
import { checks } from "./checks.js";
import { comments } from "./comments.js";
import { pullRequests } from "./pull-requests.js";

const VARIABLES = ["GITEA_TOKEN", "FORGEJO_TOKEN"];

function connect(options: ConnectOptions): Forge {
  const web = options.url.replace(/\/$/, "");
  const api = createApi({
    ...options,
    root: `${web}/api/v1/`,
    headers: { accept: "application/json" },
    tokenHint: `Set GITEA_TOKEN to a token from ${web}/user/settings/applications with the scopes write:repository, write:issue and read:user, of a user who may write to the repository.`,
    pageQuery: { page: "1", limit: "50" },
    nextPage: nextByCount,
  });
  const client = { api, repo: repositoryPath(options.repository) };
  return {
    kind: "gitea",
    ...pullRequests(client),
    ...checks(client, web),
    async repository(call): Promise<Repository> {
      const { default_branch, archived, permissions } = await api.get(client.repo, repositorySchema, call);
      const user = await api.get("user", z.object({ login: z.string() }), call).catch(unlessOffered);
      return {
        defaultBranch: default_branch,
        user: user?.login ?? "",
        canPush: !archived && permissions?.push !== false,
      };
    },
    comments: (number, call) => comments(client, number, call),
    comment: (number, body, call) => postComment(client, number, body, call),
    canWrite: (user, call) => canWrite(client, user, call),
    issues: (label, call) => issuesWith(client, label, { type: "issues" }, call),
  };
}

/** Gitea and Forgejo. */
export const gitea: ForgeAdapter = {
  kind: "gitea",
  hosts: ["codeberg.org", "gitea.com"],
  tokenVariables: VARIABLES,
  findToken: async (_address, env) => firstToken(env, VARIABLES),
  connect,
};
