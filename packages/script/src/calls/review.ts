import { findReview, type Review } from "@dogged/core";
import type { z } from "zod";
import type { Call } from "../replay/call.js";
import type { ReviewResult } from "../types.js";
import { type AgentCalls, resultIn } from "./agent.js";
import type { reviewOptionsSchema } from "./options.js";

export function reviewCall(agentCall: AgentCalls, given: z.output<typeof reviewOptionsSchema>): Call<ReviewResult> {
  const { subject, ...options } = given;
  const reviewIn = (text: string): Review | undefined => findReview(text, subject);
  const reject = (text: string): string | undefined =>
    reviewIn(text) ? undefined : "invalid-output: The review has no verdict.";
  const request = { ...options, role: options.role ?? "reviewer", readOnly: undefined, worktree: undefined };
  const call = agentCall(request, { kind: "review", reads: true, review: { subject }, reject });
  return {
    ...call,
    fields: { ...call.fields, subject },
    read(outcome): ReviewResult {
      const { structured: _structured, error, ...facts } = resultIn(outcome);
      const none: Review = { verdict: "request-changes", subject, evidence: [], findings: [] };
      const review = (facts.ok && reviewIn(facts.text)) || none;
      return { ...facts, ...review, approved: review.verdict === "approve", ...(error !== undefined && { error }) };
    },
  };
}
