// The replies, with every field that GitHub's description requires.
import { OWNER, USERS } from "../git.js";
import type { Issue, Pull, Review, Stamp, Store } from "./store.js";

export const NAME = "shop";

/** No test follows these. */
const UNUSED = "https://unused.invalid/";

const each = <T>(names: string, value: T, ending = ""): Record<string, T> =>
  Object.fromEntries(names.split(/\s+/).map((name) => [name + ending, value]));
const urls = (names: string): object => ({ url: UNUSED, html_url: UNUSED, ...each(names, UNUSED, "_url") });
const links = (names: string): object => ({ _links: each(names, { href: UNUSED }) });
const stamped = ({ id, at }: Stamp): object => ({ id, node_id: `N_${id}`, created_at: at, updated_at: at });
const idOf = (login: string): number => [OWNER, ...Object.values(USERS)].indexOf(login) + 1;
const account = (login: string): object => stamped({ id: idOf(login), at: "2026-01-01T00:00:00Z" });

/** Everybody looks like a member, as an association proves no permission. */
const by = (login: string): object => ({ user: user(login), author_association: "MEMBER" });

const user = (login: string): object => ({
  ...urls("avatar events followers following gists organizations received_events repos starred subscriptions"),
  ...{ id: idOf(login), node_id: `U_${login}`, login, gravatar_id: "", site_admin: false, type: "User" },
});

export const profile = (login: string): object => ({
  ...account(login),
  ...user(login),
  ...each("bio blog company email hireable location name", null),
  ...each("followers following public_gists public_repos", 0),
});

export const repository = (owner: string = OWNER): object => ({
  ...account(owner),
  ...urls(`archive assignees blobs branches clone collaborators comments commits compare contents contributors deployments
    downloads events forks git git_commits git_refs git_tags hooks issue_comment issue_events issues keys labels languages
    merges milestones notifications pulls releases ssh stargazers statuses subscribers subscription svn tags teams trees`),
  ...each("description homepage language license mirror_url", null),
  ...each("archived disabled has_discussions has_downloads has_pages has_projects has_wiki", false),
  ...each("forks open_issues size watchers", 0),
  ...each("forks network open_issues stargazers subscribers watchers", 0, "_count"),
  ...{ name: NAME, full_name: `${owner}/${NAME}`, owner: user(owner), fork: owner !== OWNER, private: true },
  ...{ default_branch: "main", has_issues: true, pushed_at: "2026-01-01T00:00:00Z" },
});

const ticket = (item: Issue, web: string): object => ({
  ...stamped(item),
  ...by(item.user),
  ...{ number: item.number, title: item.title, body: item.body, state: item.state, locked: false },
  ...{ assignee: null, milestone: null, closed_at: item.state === "open" ? null : item.at },
  html_url: `${web}/${OWNER}/${NAME}/${item.pull ? "pull" : "issues"}/${item.number}`,
  labels: item.labels.map((name, id) => ({
    id,
    node_id: `L_${id}`,
    url: UNUSED,
    name,
    description: "",
    color: "00aabb",
    default: false,
  })),
});

export const issue = (item: Issue, web: string): object => ({
  ...urls("comments events labels repository"),
  ...ticket(item, web),
  comments: item.comments.length,
  ...(item.pull && { pull_request: urls("diff patch") }),
});

const side = (owner: string, ref: string, sha: string): object => ({
  label: `${owner}:${ref}`,
  ref,
  sha,
  repo: repository(owner),
  user: user(owner),
});

export const listedPull = (item: Issue, pull: Pull, baseCommit: string, web: string): object => ({
  ...urls("comments commits diff issue patch review_comment review_comments statuses"),
  ...links("comments commits statuses html issue review_comments review_comment self"),
  ...ticket(item, web),
  ...{ draft: pull.draft, merged_at: pull.merged ? item.at : null, merge_commit_sha: null, auto_merge: null },
  head: side(pull.headOwner, pull.head, pull.commit),
  base: side(OWNER, pull.base, baseCommit),
});

export const pullDetails = ({ merged }: Pull, mergeable: boolean | null): object => ({
  ...each("additions changed_files comments commits deletions review_comments", 0),
  ...{ merged, merged_by: null, maintainer_can_modify: false, mergeable },
  mergeable_state: mergeable === null ? "unknown" : mergeable ? "clean" : "dirty",
});

export const comment = (item: Issue["comments"][number]): object => ({
  ...urls("issue"),
  ...stamped(item),
  ...by(item.user),
  body: item.body,
});

export const review = (item: Review, commit: string): object => ({
  ...urls("pull_request"),
  ...links("html pull_request"),
  ...by(item.user),
  ...{ id: item.id, node_id: `N_${item.id}`, body: item.body, state: item.state, commit_id: commit },
  ...(item.state !== "PENDING" && { submitted_at: item.at }),
});

export const lineComments = (item: Review, commit: string): object[] =>
  item.lines.map((line) => ({
    ...urls("pull_request"),
    ...links("self html pull_request"),
    ...stamped(line),
    ...by(item.user),
    ...{ pull_request_review_id: item.id, path: line.path, line: line.line, original_line: line.line, body: line.body },
    ...{ diff_hunk: "", commit_id: commit, original_commit_id: commit },
  }));

export const status = (item: Store["statuses"][number]): object => ({
  ...stamped(item),
  ...{
    url: UNUSED,
    avatar_url: null,
    context: item.name,
    description: item.summary ?? null,
    target_url: item.url ?? null,
  },
  state: { pending: "pending", passed: "success", failed: "failure" }[item.state],
});

export const combinedStatus = (sha: string, states: readonly string[]): object => ({
  ...{ url: UNUSED, commit_url: UNUSED, sha, repository: repository(), total_count: states.length },
  state: states.includes("failed") ? "failure" : states.includes("pending") || !states.length ? "pending" : "success",
});

type Run = Store["runs"][number];

const progress = ({ commit, conclusion }: Run): object => ({
  ...{ head_sha: commit, status: conclusion ? "completed" : "in_progress", conclusion: conclusion ?? null },
  pull_requests: [],
});

export const checkRun = (run: Run): object => ({
  ...urls("details"),
  ...progress(run),
  ...{ id: run.id, node_id: `N_${run.id}`, name: run.name, external_id: null, check_suite: { id: run.id } },
  ...{ started_at: run.at, completed_at: run.conclusion ? run.at : null },
  output: { title: null, summary: null, text: null, ...run.output, annotations_count: 0, annotations_url: UNUSED },
  app: {
    ...stamped(run),
    ...urls("external"),
    ...{
      slug: run.job ? "github-actions" : "other",
      name: "App",
      description: null,
      owner: user(OWNER),
      permissions: {},
      events: [],
    },
  },
});

export const workflowRun = (run: Run): object => ({
  ...stamped(run),
  ...urls("jobs logs check_suite cancel rerun artifacts workflow"),
  ...progress(run),
  ...{
    check_suite_id: run.id,
    workflow_id: run.job?.workflow,
    event: run.job?.event ?? "pull_request",
    run_number: run.id,
  },
  ...{ head_branch: null, head_commit: null, display_title: run.name, path: ".github/workflows/ci.yml" },
  ...{ head_repository: repository(), repository: repository() },
});
