import { randomUUID } from "node:crypto";
import type { ReviewRequest, TestRepository } from "@dogged/forge/testing";
import { type OnFinished, scratchDirectory } from "@dogged/testkit";
import { git, OWNER, pushFiles, USERS } from "../git.js";
import type { Traits } from "./routes.js";
import { type StandInServer, serve } from "./server.js";
import { NAME } from "./shapes.js";
import { type CheckRun, type Issue, type Pull, Store } from "./store.js";

export interface StandInOptions extends Traits {
  /** A bare repository whose default branch is `main`. The default is a new one, with one commit. */
  readonly bare?: string;
}

export interface GitHubStandIn extends TestRepository, Pick<StandInServer, "exchanges" | "downloads" | "failNext"> {
  /** For git: the path of the bare repository. */
  readonly remote: string;
  /** The settings that tie that remote to this forge. */
  readonly settings: { readonly kind: "github"; readonly url: string; readonly repository: string };
  /** Issues and pull requests by number, from 1, with their comments. */
  readonly issues: readonly Issue[];
  postCheckRun(commit: string, run: CheckRun): void;
}

function stateOf({ pending, verdict }: ReviewRequest): string {
  return pending ? "PENDING" : (verdict?.toUpperCase().replace("-", "_") ?? "COMMENTED");
}

/** One repository of a GitHub on loopback, in this process. It needs git 2.38. */
export async function githubStandIn(onFinished: OnFinished, options: StandInOptions = {}): Promise<GitHubStandIn> {
  const remote = options.bare ?? scratchDirectory(onFinished);
  const store = new Store(remote);
  if (!options.bare) {
    await git(remote, "init", "-q", "--bare", "--template=", "--initial-branch=main");
    const tree = await git(remote, "hash-object", "-w", "-t", "tree", "/dev/null");
    await git(remote, "update-ref", "refs/heads/main", await git(remote, "commit-tree", "-m", "Start", tree));
  }
  const token = `ghp_${randomUUID().replaceAll("-", "")}`;
  const { url, stop, ...server } = await serve(store, token, options);
  onFinished(stop);

  function issueOf(number: number): Issue {
    const issue = store.issues[number - 1];
    if (!issue) throw new Error(`There is no issue or pull request ${number}.`);
    return issue;
  }

  function pullOf(number: number): Pull {
    const { pull, state } = issueOf(number);
    if (!pull) throw new Error(`${number} is not a pull request.`);
    if (state === "open" && pull.headOwner === OWNER) pull.commit = store.tip(pull.head) ?? pull.commit;
    return pull;
  }

  async function close(number: number): Promise<void> {
    if (issueOf(number).pull) pullOf(number);
    issueOf(number).state = "closed";
  }

  const repository = `${OWNER}/${NAME}`;
  return {
    ...server,
    connection: { url, repository, token },
    settings: { kind: "github", url, repository },
    users: USERS,
    remote,
    issues: store.issues,
    close,
    push: (branch, files) => pushFiles(remote, branch, files),
    deleteBranch: async (branch) => void (await git(remote, "branch", "-D", branch)),
    async openFromFork(head): Promise<void> {
      const pull = {
        head,
        headOwner: USERS.reader,
        base: "main",
        commit: store.tip("main") ?? "",
        draft: false,
        merged: false,
        reviews: [],
      };
      store.add({ user: USERS.reader, title: "From a fork", body: null, pull });
    },
    postStatus: async (commit, status) => void store.statuses.push({ ...store.stamp(), ...status, commit }),
    postCheckRun: (commit, run) => void store.runs.push({ ...store.stamp(), ...run, commit }),
    comment: async (number, user, body) => void issueOf(number).comments.push({ ...store.stamp(), user, body }),
    async review(number, user, request): Promise<number> {
      const lines = (request.lines ?? []).map((line) => ({ ...store.stamp(), ...line }));
      const review = { ...store.stamp(), user, body: request.body, state: stateOf(request), lines };
      pullOf(number).reviews.push(review);
      return review.id;
    },
    async dismiss(number, id): Promise<void> {
      for (const review of pullOf(number).reviews) if (review.id === id) review.state = "DISMISSED";
    },
    async merge(number): Promise<void> {
      const pull = pullOf(number);
      const tree = store.mergedTree(pull);
      if (!tree) throw new Error(`Pull request ${number} has conflicts.`);
      const base = `refs/heads/${pull.base}`;
      const commit = await git(remote, "commit-tree", "-m", `Merge ${pull.head}`, "-p", base, "-p", pull.commit, tree);
      await git(remote, "update-ref", base, commit);
      pull.merged = true;
      await close(number);
    },
    async openIssue({ title, body = null, labels }): Promise<number> {
      const issue = store.add({ user: USERS.writer, title, body });
      issue.labels.push(...labels);
      return issue.number;
    },
    label: async (number, labels) => void issueOf(number).labels.push(...labels),
  };
}
