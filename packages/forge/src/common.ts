// Gitea's API is modelled on GitHub's. This is where the two agree.
import { z } from "zod";
import type { Api } from "./http/api.js";
import type { CallOptions, Environment, ForgeComment, ForgeIssue } from "./types.js";

/** An API, and the path of one repository in it. */
export interface Client {
  readonly api: Api;
  readonly repo: string;
}

/** What both forges call a deleted user. */
const GHOST = "ghost";

export const textSchema = z
  .string()
  .nullish()
  .transform((text) => text ?? "");
export const authorSchema = z
  .object({ login: z.string() })
  .nullish()
  .transform((user) => user?.login ?? GHOST);
export const timeSchema = z.iso.datetime({ offset: true }).transform((time) => new Date(time).toISOString());
export const commentSchema = z.object({ id: z.number(), user: authorSchema, body: textSchema, created_at: timeSchema });
export const createdSchema = z.object({ id: z.number() });

export const repositorySchema = z.object({
  default_branch: z.string(),
  archived: z.boolean(),
  owner: z.object({ login: z.string() }),
  permissions: z.object({ push: z.boolean() }).nullish(),
});

const issueSchema = z.object({
  id: z.number(),
  number: z.number(),
  title: z.string(),
  body: textSchema,
  html_url: z.string(),
  user: authorSchema,
  labels: z.array(z.union([z.string(), z.object({ name: textSchema }).transform(({ name }) => name)])).nullish(),
  pull_request: z.object({}).nullish(),
});

export const isSameName = (one: string, other: string): boolean => one.toLowerCase() === other.toLowerCase();

export function firstToken(env: Environment, variables: readonly string[]): string | undefined {
  return variables.map((name) => env[name]?.trim()).find(Boolean);
}

export async function issuesWith(
  { api, repo }: Client,
  label: string,
  query: Record<string, string>,
  call?: CallOptions,
): Promise<ForgeIssue[]> {
  // The filter only saves pages: a comma would split the label, and Gitea ignores a label that it does not know.
  const filter = { ...query, state: "open", ...(!label.includes(",") && { labels: label }) };
  const issues = await api.list(`${repo}/issues`, filter, z.array(issueSchema), call);
  return issues
    .filter((issue) => !issue.pull_request && issue.labels?.some((name) => isSameName(name, label)))
    .sort((one, other) => one.number - other.number)
    .map(({ number, title, body, html_url, user }) => ({ number, title, body, url: html_url, author: user }));
}

export async function hasWritePermission({ api, repo }: Client, user: string, call?: CallOptions): Promise<boolean> {
  if (!/^\w[\w.[\]-]*$/.test(user) || isSameName(user, GHOST)) return false;
  const path = `${repo}/collaborators/${encodeURIComponent(user)}/permission`;
  const { permission } = await api.get(path, z.object({ permission: z.string() }), call);
  return ["write", "admin", "owner"].includes(permission);
}

export async function postComment(
  { api, repo }: Client,
  number: number,
  body: string,
  call?: CallOptions,
): Promise<void> {
  await api.write("POST", `${repo}/issues/${number}/comments`, { body }, createdSchema, call);
}

/** A submitted review that still stands. */
export interface Review {
  readonly id: number;
  readonly user: string;
  readonly body: string;
  readonly submitted_at: string;
  readonly verdict: ForgeComment["verdict"];
  readonly lines: readonly LineComment[];
}

export interface LineComment extends z.infer<typeof commentSchema> {
  readonly path: string;
  readonly line: number | undefined;
}

function fromLine({ id, user, body, created_at, path, line }: LineComment, submittedAt = ""): ForgeComment {
  // A line comment is written before its review, but nobody sees it until then.
  const createdAt = created_at > submittedAt ? created_at : submittedAt;
  return { id: `line-${id}`, kind: "line", author: user, body, createdAt, path, ...(line && { line }) };
}

function fromReview({ id, user, body, submitted_at: createdAt, verdict, lines }: Review): ForgeComment[] {
  const review: ForgeComment = {
    id: `review-${id}`,
    kind: "review",
    author: user,
    body,
    createdAt,
    ...(verdict && { verdict }),
  };
  // Each line comment or reply that is posted alone comes in an empty review.
  return [...(body || verdict ? [review] : []), ...lines.map((line) => fromLine(line, createdAt))];
}

/** The conversation's comments, merged with `reviews` and with line comments that belong to no review. */
export async function conversation(
  { api, repo }: Client,
  number: number,
  reviews: readonly Review[],
  loose: readonly LineComment[],
  call?: CallOptions,
): Promise<ForgeComment[]> {
  const comments = await api.list(`${repo}/issues/${number}/comments`, {}, z.array(commentSchema), call);
  return [
    ...comments.map(
      ({ id, user, body, created_at }): ForgeComment => ({
        id: `comment-${id}`,
        kind: "comment",
        author: user,
        body,
        createdAt: created_at,
      }),
    ),
    ...reviews.flatMap(fromReview),
    ...loose.map((line) => fromLine(line)),
  ].sort((one, other) => Date.parse(one.createdAt) - Date.parse(other.createdAt));
}

/** Of the items with one key, that with the highest id. */
export function latestOf<T extends { readonly id: number }>(items: readonly T[], keyOf: (item: T) => string): T[] {
  return [...new Map(items.toSorted((one, other) => one.id - other.id).map((item) => [keyOf(item), item])).values()];
}
