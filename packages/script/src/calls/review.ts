import { findReview, type Review, reviewInstructions } from "@dogged/core";
import type { z } from "zod";
import type { Call } from "../replay/call.js";
import type { ReviewResult } from "../types.js";
import type { Agents } from "./agent.js";
import type { reviewOptionsSchema } from "./options.js";

export function reviewCall(
  agents: Agents,
  { subject, ...options }: z.output<typeof reviewOptionsSchema>,
): Call<ReviewResult> {
  const { prompt, role = "reviewer", description = prompt } = options;
  const reviewIn = (text: string): Review | undefined => findReview(text, subject);
  const call = agents.call(
    {
      ...options,
      role,
      description,
      prompt: `${prompt}\n\n${reviewInstructions(subject)}`,
      readOnly: undefined,
      worktree: undefined,
    },
    {
      kind: "review",
      reads: true,
      reject: (text) => (reviewIn(text) ? undefined : "invalid-output: The review has no verdict."),
    },
  );
  return {
    ...call,
    // The key holds the script's words alone, so that it outlasts a change to ours.
    fields: { ...call.fields, prompt, subject },
    async read(outcome): Promise<ReviewResult> {
      const { structured: _structured, error, ...facts } = await call.read(outcome);
      const none: Review = { verdict: "request-changes", subject, evidence: [], findings: [] };
      const review = (facts.ok && reviewIn(facts.text)) || none;
      return { ...facts, ...review, approved: review.verdict === "approve", ...(error !== undefined && { error }) };
    },
  };
}
