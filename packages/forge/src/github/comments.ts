import { z } from "zod";
import {
  authorSchema,
  type Client,
  commentSchema,
  conversation,
  type Review,
  textSchema,
  timeSchema,
} from "../common.js";
import type { CallOptions, ForgeComment } from "../types.js";

const reviewSchema = z.object({
  id: z.number(),
  user: authorSchema,
  body: textSchema,
  state: z.string(),
  submitted_at: timeSchema.nullish(),
});

const lineSchema = commentSchema
  .extend({
    pull_request_review_id: z.number().nullable(),
    path: z.string(),
    line: z.number().nullish(),
    original_line: z.number().nullish(),
  })
  .transform((comment) => ({ ...comment, line: comment.line ?? comment.original_line ?? undefined }));

const VERDICTS: ReadonlyMap<string, Review["verdict"]> = new Map([
  ["APPROVED", "approved"],
  ["CHANGES_REQUESTED", "changes-requested"],
  ["COMMENTED", undefined],
]);

export async function comments(client: Client, number: number, call?: CallOptions): Promise<ForgeComment[]> {
  const path = `${client.repo}/pulls/${number}`;
  // Reviews are read first, so that one which is submitted meanwhile comes whole or not at all.
  const reviews = await client.api.list(`${path}/reviews`, {}, z.array(reviewSchema), call);
  const lines = await client.api.list(`${path}/comments`, {}, z.array(lineSchema), call);
  const linesOf = (review: number | null): typeof lines =>
    lines.filter((line) => line.pull_request_review_id === review);
  const standing = reviews.flatMap(({ state, submitted_at, ...review }): Review[] =>
    submitted_at && VERDICTS.has(state)
      ? [{ ...review, submitted_at, verdict: VERDICTS.get(state), lines: linesOf(review.id) }]
      : [],
  );
  return conversation(client, number, standing, linesOf(null), call);
}
