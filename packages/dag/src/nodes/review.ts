import { findReview, type NodeResult, objectionIn, type Review } from "@dogged/core";

export { describeReview, reviewInstructions } from "@dogged/core";

/** A review that asks for changes fails its node, and so does an answer that holds no verdict. */
export function asReview(result: NodeResult, answer: string, subject: Review["subject"]): NodeResult {
  const review = findReview(answer, subject);
  const facts = review ? { ...result, output: review, details: { ...result.details, review } } : result;
  const objection = objectionIn(review);
  return objection ? { ...facts, status: "failed", reason: objection.category, message: objection.message } : facts;
}
