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
  dismissed: z.boolean(),
  comments_count: z.number(),
  submitted_at: timeSchema,
});

const lineSchema = commentSchema
  .extend({ path: z.string(), position: z.number(), original_position: z.number() })
  .transform((comment) => ({ ...comment, line: comment.position || comment.original_position }));

const VERDICTS: ReadonlyMap<string, Review["verdict"]> = new Map([
  ["APPROVED", "approved"],
  ["REQUEST_CHANGES", "changes-requested"],
  ["COMMENT", undefined],
]);

export async function comments(client: Client, number: number, call?: CallOptions): Promise<ForgeComment[]> {
  const path = `${client.repo}/pulls/${number}/reviews`;
  const standing: Review[] = [];
  for await (const review of client.api.each(path, {}, z.array(reviewSchema), call)) {
    if (review.dismissed || !VERDICTS.has(review.state)) continue;
    const lines =
      review.comments_count > 0 ? await client.api.get(`${path}/${review.id}/comments`, z.array(lineSchema), call) : [];
    standing.push({
      ...review,
      verdict: VERDICTS.get(review.state),
      lines: lines.sort((one, other) => one.id - other.id),
    });
  }
  return conversation(client, number, standing, [], call);
}
