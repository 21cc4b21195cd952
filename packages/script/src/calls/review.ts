import { findReview, type Review } from "@dogged/core";
import type { z } from "zod";
import type { Call } from "../replay/call.js";
import type { ReviewResult } from "../types.js";
import type { Agents } from "./agent.js";
import type { reviewOptionsSchema } from "./options.js";

export function reviewCall(
  agents: Agents,
  { subject, ...options }: z.output<typeof reviewOptionsSchema>,
): Call<ReviewResult> {
  const { role = "reviewer" } = options;
  const reviewIn = (text: string): Review | undefined => findReview(text, subject);
  const call = agents.call(
    { ...options, role, readOnly: undefined, worktree: undefined },
    {
      kind: "review",
      reads: true,
      review: { subject },
      reject: (text) => (reviewIn(text) ? undefined : "invalid-output: The review has no verdict."),
    },
  );
  return {
    ...call,
    fields: { ...call.fields, subject },
    async read(outcome): Promise<ReviewResult> {
      const { structured: _structured, error, ...facts } = await call.read(outcome);
      const none: Review = { verdict: "request-changes", subject, evidence: [], findings: [] };
      const review = (facts.ok && reviewIn(facts.text)) || none;
      return { ...facts, ...review, approved: review.verdict === "approve", ...(error !== undefined && { error }) };
    },
  };
}
