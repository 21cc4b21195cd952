import { randomUUID } from "node:crypto";
import { ignoring } from "@dogged/errors";
import type { TestRepository } from "@dogged/forge/testing";
import { until } from "@dogged/testkit";
import { OWNER, pushFiles, USERS } from "./git.js";
import { callGitea, type GiteaAccess } from "./gitea-server.js";

export interface GiteaRepository extends TestRepository {
  /** For git, with the name and token of `dogged` in it. */
  readonly remote: string;
  /** Calls the API below this repository, such as `GET pulls`, as its owner or as the user `as`. */
  call<T>(request: string, body?: object, as?: string): Promise<T>;
}

export interface GiteaRepositoryOptions {
  /** Leaves it without a commit, for a test that pushes its own `main`. */
  readonly empty?: boolean;
  /** An organization that exists. */
  readonly organization?: string;
}

const STATES = { pending: "pending", passed: "success", failed: "failure" };
const EVENTS = { approved: "APPROVED", "changes-requested": "REQUEST_CHANGES" };

/** A new private repository, to which `dogged` may write without administering it. */
export async function giteaRepository(
  access: GiteaAccess,
  { empty = false, organization }: GiteaRepositoryOptions = {},
): Promise<GiteaRepository> {
  const name = `shop-${randomUUID().slice(0, 8)}`;
  const repository = `${organization ?? OWNER}/${name}`;
  const remoteOf = (path: string, user: string, token: string): string =>
    `${access.url.replace("//", `//${user}:${token}@`)}/${path}.git`;
  const call = <T>(request: string, body?: object, as?: string): Promise<T> =>
    callGitea<T>(access, request.replace(" ", ` repos/${repository}/`), body, as);

  const creation = { name, private: true, default_branch: "main", auto_init: !empty, readme: "Default" };
  await callGitea(access, organization ? `POST orgs/${organization}/repos` : "POST user/repos", creation);
  for (const user of [USERS.self, USERS.writer, USERS.reader]) {
    await call(`PUT collaborators/${user}`, { permission: user === USERS.reader ? "read" : "write" });
  }

  const labelIds = new Map<string, number>();
  async function label(number: number, names: readonly string[]): Promise<void> {
    for (const name of names.filter((name) => !labelIds.has(name))) {
      labelIds.set(name, (await call<{ id: number }>("POST labels", { name, color: "#00aabb" })).id);
    }
    await call(`POST issues/${number}/labels`, { labels: names.map((name) => labelIds.get(name)) });
  }

  /** Gitea learns of a pushed branch in the background. */
  async function push(path: string, branch: string, files: Readonly<Record<string, string>>): Promise<string> {
    const commit = await pushFiles(remoteOf(path, OWNER, access.adminToken), branch, files);
    await until(async () => !(await callGitea<{ empty: boolean }>(access, `GET repos/${path}`)).empty);
    return commit;
  }

  return {
    connection: { url: access.url, repository, token: access.token },
    users: USERS,
    remote: remoteOf(repository, USERS.self, access.token),
    call,
    label,
    push: (branch, files) => push(repository, branch, files),
    deleteBranch: (branch) => call(`DELETE branches/${encodeURIComponent(branch)}`),
    async openFromFork(branch): Promise<void> {
      await call("POST forks", {}, USERS.reader);
      await push(`${USERS.reader}/${name}`, branch, { "fork.txt": "fork\n" });
      await call("POST pulls", { head: `${USERS.reader}:${branch}`, base: "main", title: "From a fork" }, USERS.reader);
    },
    postStatus: (commit, { name, state, summary, url }) =>
      call(`POST statuses/${commit}`, { context: name, state: STATES[state], description: summary, target_url: url }),
    comment: (number, user, body) => call(`POST issues/${number}/comments`, { body }, user),
    async review(number, user, { body, verdict, pending, lines = [] }): Promise<number> {
      const event = pending ? "PENDING" : verdict ? EVENTS[verdict] : "COMMENT";
      const comments = lines.map(({ path, line, body }) => ({ path, new_position: line, body }));
      return (await call<{ id: number }>(`POST pulls/${number}/reviews`, { event, body, comments }, user)).id;
    },
    dismiss: (number, review) => call(`POST pulls/${number}/reviews/${review}/dismissals`, { message: "Outdated." }),
    async merge(number): Promise<void> {
      // Gitea refuses for as long as it is checking for conflicts.
      await until(() => call(`POST pulls/${number}/merge`, { Do: "merge" }).then(() => true, ignoring("http-405")));
    },
    close: (number) => call(`PATCH issues/${number}`, { state: "closed" }),
    async openIssue({ title, body, labels }): Promise<number> {
      const { number } = await call<{ number: number }>("POST issues", { title, body }, USERS.writer);
      await label(number, labels);
      return number;
    },
  };
}
