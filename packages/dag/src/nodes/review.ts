import { findReview, type NodeResult, type Review } from "@dogged/core";

export function reviewInstructions(subject: Review["subject"]): string {
  return `# How to answer

This is a review of the ${subject}. Answer with one JSON object:

{
  "verdict": "approve" or "request-changes",
  "category": "the main kind of problem, such as correctness, security, tests or scope",
  "summary": "a sentence or two",
  "evidence": ["the files, lines and commands that the verdict rests on"],
  "findings": [{ "severity": "critical", "major", "minor" or "info", "file": "path", "line": 1, "issue": "what is wrong", "requiredChange": "what must be done" }]
}

If you cannot answer in JSON, end with the line \`VERDICT: approve\` or \`VERDICT: request-changes\`.`;
}

export function describeReview({ subject, summary, findings }: Review): string {
  const lines = findings.map(({ severity, file, line, issue, requiredChange }) => {
    const place = file ? ` ${file}${line ? `:${line}` : ""}` : "";
    return `- [${severity}]${place} ${issue}${requiredChange ? ` Required: ${requiredChange}` : ""}`;
  });
  const said = findings.some(({ issue }) => issue === summary) ? undefined : summary;
  return [`The ${subject} review requests changes${said ? `: ${said}` : "."}`, ...lines].join("\n");
}

/** A review that asks for changes fails its node, and so does an answer that holds no verdict. */
export function asReview(result: NodeResult, answer: string, subject: Review["subject"]): NodeResult {
  const review = findReview(answer, subject);
  if (!review) {
    const message = "The answer holds no review: neither the JSON that was asked for, nor a last line `VERDICT: …`.";
    return { ...result, status: "failed", reason: "invalid-output", message };
  }
  const facts = { ...result, output: review, details: { ...result.details, review } };
  if (review.verdict === "approve") return facts;
  return { ...facts, status: "failed", reason: "changes-requested", message: describeReview(review) };
}
