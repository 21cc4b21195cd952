import { tryParseJson } from "@dogged/system";
import { z } from "zod";

export const findingSchema = z.object({
  severity: z.enum(["critical", "major", "minor", "info"]),
  file: z.string().optional(),
  line: z.number().int().positive().optional(),
  issue: z.string(),
  requiredChange: z.string().optional(),
});
export type Finding = z.infer<typeof findingSchema>;

export const reviewSchema = z.object({
  verdict: z.enum(["approve", "request-changes"]),
  subject: z.enum(["code", "design"]).default("code"),
  category: z.string().optional().describe("The main kind of problem, such as correctness, security, tests or scope."),
  summary: z.string().optional(),
  evidence: z
    .array(z.string())
    .default([])
    .describe("What the verdict rests on: files, lines, commands that were run."),
  findings: z.array(findingSchema).default([]),
  requirements: z
    .array(z.object({ requirement: z.string(), met: z.boolean(), evidence: z.string().optional() }))
    .optional()
    .describe("A grade for each requirement, if that was asked for. One that is not met is a request for changes."),
});
export type Review = z.infer<typeof reviewSchema>;

/** For a task's `schema`. */
export function reviewJsonSchema(): Record<string, unknown> {
  return z.toJSONSchema(reviewSchema, { io: "input" });
}

const VERDICTS = new Map<string, Review["verdict"]>([
  ...["approve", "approved", "pass", "passed", "accept", "accepted", "lgtm"].map((word) => [word, "approve"] as const),
  ...["request changes", "changes requested", "reject", "rejected", "fail", "failed", "revise"].map(
    (words) => [words, "request-changes"] as const,
  ),
]);

function verdictOf(line: string): Review["verdict"] | undefined {
  const plain = line.slice(0, 500).replace(/[*`#]/g, "").replace(/[_-]/g, " ").trim().toLowerCase();
  const said = /^verdict\s*:\s*(.*?)[.!]?$/.exec(plain)?.[1];
  if (said === undefined) return undefined;
  // A no may give its reason on the same line. A yes with anything after it may be a condition.
  const refusal = [...VERDICTS].find(([words, verdict]) => verdict !== "approve" && said.startsWith(words));
  return VERDICTS.get(said) ?? refusal?.[1];
}

function wholeJson(text: string): unknown {
  const body = text.replace(/^```(?:json)?\s/, "").replace(/```$/, "");
  return body.trimStart().startsWith("{") ? tryParseJson(body) : undefined;
}

const SEVERITIES = new Map<unknown, Finding["severity"]>([
  ...findingSchema.shape.severity.options.map((name) => [name, name] as const),
  ["blocker", "critical"],
  ["medium", "minor"],
  ["low", "minor"],
  ["nit", "info"],
]);

const fieldsSchema = z.record(z.string(), z.unknown()).catch({});

const withoutNulls = (value: unknown): Record<string, unknown> =>
  Object.fromEntries(Object.entries(fieldsSchema.parse(value)).filter(([, field]) => field !== null));

function tidyFinding(given: unknown): unknown {
  const { severity, line, ...rest } = withoutNulls(typeof given === "string" ? { issue: given } : given);
  const number = Number.parseInt(String(line), 10);
  const known = SEVERITIES.get(String(severity).toLowerCase());
  return { ...rest, severity: known ?? "major", ...(number > 0 && { line: number }) };
}

/** Whatever is not plainly a yes is a no. */
function tidyGrade(given: unknown): NonNullable<Review["requirements"]>[number] {
  const { requirement = given, met, grade = met, status = grade, evidence } = withoutNulls(given);
  const text = (value: unknown): string => (typeof value === "string" ? value : JSON.stringify(value));
  const isMet = /^(true|yes|met|pass|passed)$/i.test(String(status));
  return { requirement: text(requirement), met: isMet, evidence: evidence === undefined ? undefined : text(evidence) };
}

/** Models write `null` for what does not apply, and have their own words for severities. Neither loses a review. */
function typedReview(value: unknown, subject: Review["subject"]): Review | undefined {
  const { verdict, evidence = [], findings = [], requirements, ...rest } = withoutNulls(value);
  const grades = requirements === undefined ? undefined : [requirements].flat().map(tidyGrade);
  const said = typeof verdict === "string" ? verdictOf(`verdict: ${verdict}`) : undefined;
  return reviewSchema.safeParse({
    subject,
    ...rest,
    verdict: said && grades?.some(({ met }) => !met) ? "request-changes" : said,
    ...(grades && { requirements: grades }),
    evidence: [evidence].flat(),
    findings: [findings].flat().map(tidyFinding),
  }).data;
}

/**
 * The review in an answer: its structured value, or the answer as JSON, or else a last line `VERDICT: …`.
 * `undefined` if there is none, which is never a yes. `subject` applies where the answer names none.
 */
export function parseReview(
  text: string,
  structured?: unknown,
  subject: Review["subject"] = "code",
): Review | undefined {
  const answer = text.trim();
  const value = structured ?? wholeJson(answer);
  if (value !== undefined) return typedReview(value, subject);
  const cut = answer.lastIndexOf("\n") + 1;
  const verdict = verdictOf(answer.slice(cut));
  if (!verdict) return undefined;
  const summary = answer.slice(0, cut).trim() || answer;
  const findings: Finding[] = verdict === "approve" ? [] : [{ severity: "major", issue: summary }];
  return { verdict, subject, summary, evidence: [], findings };
}

/**
 * `parseReview` for an agent that was asked for JSON in words. It often says something around the JSON, so the last
 * code block counts too, unless a last line `VERDICT: …` disagrees with it.
 */
export function findReview(answer: string, subject: Review["subject"]): Review | undefined {
  const whole = parseReview(answer, undefined, subject);
  const blocks = answer.split(/^```(?:json)?[ \t\r]*$/m).slice(1, -1);
  const block = wholeJson(blocks.at(-1)?.trim() ?? "");
  const inner = block === undefined ? undefined : typedReview(block, subject);
  const review = whole && whole.verdict !== inner?.verdict ? whole : inner;
  return review && { ...review, subject };
}

/** One line for each finding. */
export function describeFindings(findings: readonly Finding[]): string[] {
  return findings.map(({ severity, file, line, issue, requiredChange }) => {
    const place = file ? ` ${file}${line ? `:${line}` : ""}` : "";
    return `- [${severity}]${place} ${issue}${requiredChange ? ` Required: ${requiredChange}` : ""}`;
  });
}

/** For a review that requests changes. */
export function describeReview({ subject, summary, findings }: Review): string {
  const said = findings.some(({ issue }) => issue === summary) ? undefined : summary;
  const headline = `The ${subject} review requests changes${said ? `: ${said}` : "."}`;
  return [headline, ...describeFindings(findings)].join("\n");
}

/** Why a review does not approve; `undefined` if it does. An answer that holds no review is no approval. */
export function objectionIn(review: Review | undefined): { category: string; message: string } | undefined {
  if (review?.verdict === "approve") return undefined;
  if (review) return { category: "changes-requested", message: describeReview(review) };
  const message = "The answer holds no review: neither the JSON that was asked for, nor a last line `VERDICT: …`.";
  return { category: "invalid-output", message };
}
