import { z } from "zod";
import { type Client, createdSchema, repositorySchema, textSchema } from "../common.js";
import { ForgeError } from "../errors.js";
import type { CallOptions, Forge, PullRequest } from "../types.js";

const sideSchema = z.object({ ref: z.string(), sha: z.string(), repo: z.object({ id: z.number() }).nullish() });

const pullSchema = z.object({
  id: z.number(),
  node_id: z.string(),
  number: z.number(),
  html_url: z.string(),
  title: z.string(),
  body: textSchema,
  state: z.enum(["open", "closed"]),
  merged_at: z.string().nullish(),
  draft: z.boolean().default(false),
  mergeable: z.boolean().nullish(),
  head: sideSchema,
  base: sideSchema,
});

const mutationSchema = z.object({
  errors: z.array(z.object({ type: z.string().optional(), message: z.string() })).optional(),
});

const NO_DRAFTS = /draft pull requests are not supported/i;

function toPullRequest(pull: z.infer<typeof pullSchema>): PullRequest {
  const { number, title, body, draft, state, mergeable } = pull;
  return {
    number,
    url: pull.html_url,
    title,
    body,
    state: pull.merged_at ? "merged" : state,
    draft,
    head: pull.head.ref,
    headCommit: pull.head.sha,
    base: pull.base.ref,
    conflicts: state === "open" && typeof mergeable === "boolean" ? !mergeable : undefined,
  };
}

type PullRequests = Pick<Forge, "findPullRequest" | "openPullRequest" | "updatePullRequest" | "pullRequest">;

export function pullRequests({ api, repo }: Client, graphql: string): PullRequests {
  /** The REST API cannot change this. */
  async function setDraft(id: string, draft: boolean, call?: CallOptions): Promise<void> {
    const mutation = draft ? "convertPullRequestToDraft" : "markPullRequestReadyForReview";
    const query = `mutation($id: ID!) { ${mutation}(input: { pullRequestId: $id }) { clientMutationId } }`;
    const { errors: [error] = [] } = await api.write(
      "POST",
      graphql,
      { query, variables: { id } },
      mutationSchema,
      call,
    );
    if (!error || NO_DRAFTS.test(error.message)) return;
    const message = `The forge did not change whether the pull request is a draft: ${api.quote(error.message)}`;
    throw error.type?.startsWith("RATE_LIMIT")
      ? new ForgeError("forge-rate-limited", message, { hint: "Try again later.", retryAt: Date.now() + 60_000 })
      : new ForgeError("forge-refused", message, { hint: "Let the token write contents and pull requests." });
  }

  return {
    async findPullRequest(head, call): Promise<PullRequest | undefined> {
      // The filter needs the owner's present name, and a remote may have an earlier one.
      const { owner } = await api.get(repo, repositorySchema, call);
      const query = { state: "all", head: `${owner.login}:${head}` };
      const own = (await api.list(`${repo}/pulls`, query, z.array(pullSchema), call))
        .filter((pull) => pull.head.ref === head && pull.head.repo?.id === pull.base.repo?.id)
        .sort((one, other) => other.number - one.number);
      const found = own.find(({ state }) => state === "open") ?? own[0];
      return found && toPullRequest(found);
    },
    async openPullRequest({ head, base, title, body, draft }, call): Promise<PullRequest> {
      const open = async (asDraft: boolean): Promise<PullRequest> =>
        toPullRequest(
          await api.write("POST", `${repo}/pulls`, { head, base, title, body, draft: asDraft }, pullSchema, call),
        );
      return open(draft).catch((error: unknown) => {
        if (draft && error instanceof ForgeError && error.status === 422 && NO_DRAFTS.test(error.message))
          return open(false);
        throw error;
      });
    },
    async updatePullRequest(number, { title, body, base, draft }, call): Promise<void> {
      const path = `${repo}/pulls/${number}`;
      if ((title ?? body ?? base) !== undefined)
        await api.write("PATCH", path, { title, body, base }, createdSchema, call);
      if (draft === undefined) return;
      const pull = await api.get(path, pullSchema, call);
      if (pull.draft !== draft) await setDraft(pull.node_id, draft, call);
    },
    pullRequest: async (number, call) => toPullRequest(await api.get(`${repo}/pulls/${number}`, pullSchema, call)),
  };
}
