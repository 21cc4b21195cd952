import { type AgentTask, findReview, type NodeContext, type NodeResult, objectionIn, type Review } from "@dogged/core";
import type { DagInput } from "../run/state.js";

export { describeReview } from "@dogged/core";

/** In a rerun, the work under review began with the earlier runs. */
export function reviewOf(subject: Review["subject"], { run }: NodeContext): AgentTask["review"] {
  return { subject, since: (run.input as DagInput).rerun?.history[0]?.before };
}

/** A review that asks for changes fails its node, and so does an answer that holds no verdict. */
export function asReview(result: NodeResult, answer: string, subject: Review["subject"]): NodeResult {
  const review = findReview(answer, subject);
  const facts = review ? { ...result, output: review, details: { ...result.details, review } } : result;
  const objection = objectionIn(review);
  return objection ? { ...facts, status: "failed", reason: objection.category, message: objection.message } : facts;
}
