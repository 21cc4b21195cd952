import { OWNER, USERS } from "../git.js";
import * as shapes from "./shapes.js";
import type { Issue, Pull, Store } from "./store.js";

export interface Answer {
  readonly status: number;
  readonly body?: unknown;
  readonly headers?: Readonly<Record<string, string>>;
}

export interface Call {
  readonly url: URL;
  /** The parts of the path that the route's template leaves open, after the repository. */
  readonly argument: string;
  readonly body: Readonly<Record<string, unknown>>;
}

export interface Traits {
  /** The most items on a page. The default is 2. */
  readonly pageSize?: number;
  /** The token is an app's, as in GitHub Actions, and has no user. */
  readonly appToken?: boolean;
  /** With `false`, the repository's plan has no draft pull requests. */
  readonly drafts?: boolean;
}

export type Routes = Readonly<Record<string, (call: Call) => Answer>>;

export const REPO = "/repos/{owner}/{repo}";
const NO_DRAFTS = "Draft pull requests are not supported in this repository.";

export const failure = (status: number, message: string, more: object = {}): Answer => ({
  status,
  body: { message, documentation_url: "https://docs.github.com/rest", ...more },
});
export const NOT_FOUND: Answer = failure(404, "Not Found");
const invalid = (error: object): Answer =>
  failure(422, "Validation Failed", { errors: [{ resource: "PullRequest", code: "custom", ...error }] });
const ok = (body: unknown): Answer => ({ status: 200, body });

/** By method and by the path's template in GitHub's description. */
export function routes(
  store: Store,
  logsUrl: string,
  { pageSize = 2, appToken = false, drafts = true }: Traits,
): Routes {
  const self = appToken ? "github-actions[bot]" : USERS.self;

  function page(url: URL, items: readonly object[], wrap: (items: object[]) => object = (list) => list): Answer {
    const size = Math.min(Number(url.searchParams.get("per_page") ?? 30), pageSize);
    const number = Number(url.searchParams.get("page") ?? 1);
    const next = new URL(url);
    next.searchParams.set("page", String(number + 1));
    const headers = number * size < items.length ? { link: `<${next}>; rel="next"` } : undefined;
    return { ...ok(wrap(items.slice((number - 1) * size, number * size))), headers };
  }

  function listed(issue: Issue, pull: Pull, url: URL): object {
    if (issue.state === "open" && pull.headOwner === OWNER) pull.commit = store.tip(pull.head) ?? pull.commit;
    return shapes.listedPull(issue, pull, store.tip(pull.base) ?? pull.commit, url.origin);
  }

  /** As on GitHub, the first look at two commits only starts the attempt to merge them. */
  function detailed(issue: Issue, pull: Pull, url: URL): object {
    const summary = listed(issue, pull, url);
    const commits = `${pull.commit} ${store.tip(pull.base)}`;
    if (issue.state === "open" && pull.tried?.commits === commits)
      pull.tried.mergeable ??= store.mergedTree(pull) !== undefined;
    else pull.tried = { commits };
    return { ...summary, ...shapes.pullDetails(pull, pull.tried.mergeable ?? null) };
  }

  const onIssue =
    (answer: (issue: Issue, call: Call) => Answer) =>
    (call: Call): Answer => {
      const issue = store.issues[Number(call.argument) - 1];
      return issue ? answer(issue, call) : NOT_FOUND;
    };
  const onPull = (answer: (issue: Issue, pull: Pull, call: Call) => Answer): ((call: Call) => Answer) =>
    onIssue((issue, call) => (issue.pull ? answer(issue, issue.pull, call) : NOT_FOUND));

  function matching({ searchParams: query }: URL): Issue[] {
    const issues = store.issues.filter(({ state }) => ["all", state].includes(query.get("state") ?? "open"));
    return query.get("direction") === "asc" ? issues : issues.reverse();
  }

  function openPull({ url, body }: Call): Answer {
    const [head, base] = [String(body.head), String(body.base)];
    const commit = store.tip(head);
    if (!commit || !store.tip(base)) return invalid({ field: commit ? "base" : "head", code: "invalid" });
    if (body.draft && !drafts) return invalid({ message: NO_DRAFTS });
    if (
      store.issues.some(
        ({ state, pull }) => state === "open" && pull?.headOwner === OWNER && pull.head === head && pull.base === base,
      )
    ) {
      return invalid({ message: `A pull request already exists for ${OWNER}:${head}.` });
    }
    if (store.git("merge-base", "--is-ancestor", commit, `refs/heads/${base}`) !== undefined) {
      return invalid({ message: `No commits between ${base} and ${head}` });
    }
    const pull = { head, headOwner: OWNER, base, commit, draft: body.draft === true, merged: false, reviews: [] };
    const issue = store.add({
      user: self,
      title: String(body.title),
      body: body.body ? String(body.body) : null,
      pull,
    });
    return { status: 201, body: detailed(issue, pull, url) };
  }

  function mutate({ body }: Call): Answer {
    const name = /\{ (convertPullRequestToDraft|markPullRequestReadyForReview)\(input: \{ pullRequestId: \$id \}/.exec(
      String(body.query),
    )?.[1];
    const pull = store.issues.find(({ id }) => `N_${id}` === (body.variables as { id?: string })?.id)?.pull;
    if (!name || !pull) return ok({ errors: [{ type: "NOT_FOUND", message: "Could not resolve to a node." }] });
    const draft = name.endsWith("Draft");
    if (draft && !drafts) return ok({ errors: [{ type: "UNPROCESSABLE", message: NO_DRAFTS }] });
    pull.draft = draft;
    return ok({ data: { [name]: { clientMutationId: null } } });
  }

  const runOf = (id: string): Store["runs"][number] | undefined => store.runs.find((run) => run.id === Number(id));

  return {
    "POST /graphql": mutate,
    "GET /user": () => (appToken ? failure(403, "Resource not accessible by integration") : ok(shapes.profile(self))),
    [`GET ${REPO}`]: () =>
      ok({ ...shapes.repository(), permissions: { admin: false, push: !appToken, pull: !appToken } }),
    [`GET ${REPO}/collaborators/{username}/permission`]({ argument: login }): Answer {
      const roles = {
        [OWNER]: "admin",
        [USERS.self]: "write",
        [USERS.writer]: "write",
        [USERS.reader]: "read",
        [USERS.stranger]: "none",
        [self]: appToken ? "none" : "write",
      };
      return Object.hasOwn(roles, login)
        ? ok({ permission: roles[login], role_name: roles[login], user: null })
        : NOT_FOUND;
    },
    [`GET ${REPO}/pulls`]({ url }): Answer {
      const head = url.searchParams.get("head");
      const pulls = matching(url).flatMap((issue) =>
        issue.pull && [null, `${issue.pull.headOwner}:${issue.pull.head}`].includes(head)
          ? [listed(issue, issue.pull, url)]
          : [],
      );
      return page(url, pulls);
    },
    [`POST ${REPO}/pulls`]: openPull,
    [`GET ${REPO}/pulls/{pull_number}`]: onPull((issue, pull, { url }) => ok(detailed(issue, pull, url))),
    [`PATCH ${REPO}/pulls/{pull_number}`]: onPull((issue, pull, { url, body }) => {
      if (typeof body.title === "string") issue.title = body.title;
      if (typeof body.body === "string") issue.body = body.body || null;
      if (typeof body.base === "string") pull.base = body.base;
      return ok(detailed(issue, pull, url));
    }),
    [`GET ${REPO}/pulls/{pull_number}/reviews`]: onPull((_, { reviews, commit }, { url }) =>
      page(
        url,
        reviews.map((review) => shapes.review(review, commit)),
      ),
    ),
    [`GET ${REPO}/pulls/{pull_number}/comments`]: onPull((_, { reviews, commit }, { url }) =>
      page(
        url,
        reviews.flatMap((review) => shapes.lineComments(review, commit)),
      ),
    ),
    [`GET ${REPO}/issues`]({ url }): Answer {
      const labels = url.searchParams.get("labels")?.split(",").filter(Boolean) ?? [];
      const issues = matching(url).filter((issue) => labels.every((label) => issue.labels.includes(label)));
      return page(
        url,
        issues.map((issue) => shapes.issue(issue, url.origin)),
      );
    },
    [`GET ${REPO}/issues/{issue_number}/comments`]: onIssue(({ comments }, { url }) =>
      page(url, comments.map(shapes.comment)),
    ),
    [`POST ${REPO}/issues/{issue_number}/comments`]: onIssue(({ comments }, { body }) => {
      const comment = { ...store.stamp(), user: self, body: String(body.body) };
      comments.push(comment);
      return { status: 201, body: shapes.comment(comment) };
    }),
    [`GET ${REPO}/commits/{ref}/status`]({ url, argument: sha }): Answer {
      const latest = [
        ...new Map(store.statuses.filter(({ commit }) => commit === sha).map((one) => [one.name, one])).values(),
      ];
      const summary = shapes.combinedStatus(
        sha,
        latest.map(({ state }) => state),
      );
      return page(url, latest.map(shapes.status), (statuses) => ({ ...summary, statuses }));
    },
    [`GET ${REPO}/commits/{ref}/check-runs`]({ url, argument }): Answer {
      const runs = store.runs.filter(({ commit }) => commit === argument).reverse();
      return page(url, runs.map(shapes.checkRun), (check_runs) => ({ total_count: runs.length, check_runs }));
    },
    [`GET ${REPO}/check-runs/{check_run_id}`]({ argument }): Answer {
      const run = runOf(argument);
      return run ? ok(shapes.checkRun(run)) : NOT_FOUND;
    },
    [`GET ${REPO}/actions/runs`]({ url }): Answer {
      const runs = store.runs.filter(({ commit, job }) => job && commit === url.searchParams.get("head_sha"));
      return page(url, runs.map(shapes.workflowRun), (workflow_runs) => ({ total_count: runs.length, workflow_runs }));
    },
    [`GET ${REPO}/actions/jobs/{job_id}/logs`]: ({ argument }) =>
      runOf(argument)?.job ? { status: 302, headers: { location: `${logsUrl}/${argument}` } } : NOT_FOUND,
  };
}
