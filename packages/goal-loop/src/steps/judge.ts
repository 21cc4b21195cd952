import { join } from "node:path";
import {
  type Attempt,
  clip,
  describeFindings,
  findReview,
  plainText,
  quoted,
  type Review,
  reviewPrompt,
  type StepSummary,
  type StepType,
  section,
} from "@dogged/core";
import { describeFinding, findingSchema } from "@dogged/verifier/schema";
import { z } from "zod";
import { checkResultSchema, claimSchema, type Judgement, judgementSchema } from "../machine/events.js";
import { checkResults } from "../machine/feedback.js";
import { specSchema } from "../run/contract.js";
import { AGENT_CALL, boundsOf, callInputSchema, callOf, summarizeCall } from "./agent-call.js";
import { goalContextSchema, goalFiles } from "./goal-files.js";

const inputSchema = callInputSchema.extend({
  site: goalContextSchema,
  objective: z.string(),
  claim: claimSchema,
  checks: z.array(checkResultSchema),
  concerns: z.array(findingSchema).optional(),
  specs: z.array(specSchema).optional(),
  /** The work, as two snapshots. */
  from: z.string(),
  to: z.string(),
});
export type JudgeInput = z.infer<typeof inputSchema>;

function briefOf({ objective, claim, checks, concerns = [], specs = [] }: JudgeInput): string {
  const sections = [
    "# Second opinion\n\nAnother agent says that it has met an objective. You are the judge: decide from what is below, " +
      "and use no tools. Grade each requirement of the objective, and of any specification. Look for what is missing, stubbed, or " +
      "special-cased for the checks. If something must change, say exactly what.",
    quoted("objective", objective),
    ...specs.map(({ path, text }) => section("A specification", quoted("spec", `${path}\n\n${text}`))),
    section(
      "Concerns",
      concerns.length > 0 && "The host suspects these places. Look at each of them in the diff.",
      concerns.length > 0 && quoted("concerns", clip(concerns.map(describeFinding).join("\n"), 8000)),
    ),
    section("The claim", quoted("claim", clip(`${claim.summary}\n\n${claim.evidence ?? ""}`, 6000))),
    section("The checks", checks.length > 0 && checkResults(checks)),
  ];
  return sections.filter(Boolean).join("\n\n");
}

function reasonIn({ summary = "", findings, requirements = [] }: Review): string {
  const said = summary.replace(/^.*VERDICT:.*$/i, "");
  const grades = requirements
    .toSorted((a, b) => Number(a.met) - Number(b.met))
    .map(
      ({ requirement, met, evidence }) =>
        `- ${met ? "Met" : "NOT MET"}: ${requirement}${evidence ? ` (${evidence})` : ""}`,
    );
  const lines = [said, ...describeFindings(findings.filter(({ issue }) => issue !== summary)), ...grades];
  return clip(lines.join("\n").trim(), 4000) || "It gave no reason.";
}

async function runJudge(input: JudgeInput, attempt: Attempt): Promise<Judgement> {
  const { site: context, from, to } = input;
  const { noTools } = attempt.host.registry.driver(input.agent.driver).capabilities;
  const watch = goalFiles(attempt, context, { couldWrite: !noTools });
  const prompt = await reviewPrompt(attempt, {
    subject: "code",
    graded: true,
    brief: briefOf(input),
    work: { before: from, after: to },
    cwd: context.cwd,
    // Not among the artifacts, which are the work of a read-only goal.
    keepIn: join(attempt.artifacts, "..", attempt.step),
  });
  const call = { ...boundsOf(input, attempt), prompt, cwd: context.cwd, access: "none" as const, outsideCap: true };
  const result = await attempt.agent(AGENT_CALL, call, {
    beforeStart: watch.open,
    witness: watch.guard.witness,
    skipIfHeld: input.hasFallback,
  });
  const judged = callOf(result, await watch.close(), input, attempt);
  if (result.outcome !== "ok") return { ...judged, outcome: result.outcome };
  const text = attempt.host.redact(plainText(result.text));
  const review = findReview(text, "code");
  if (!review) return { ...judged, failure: `The judge gave no verdict that can be read: ${clip(text, 500)}` };
  return { ...judged, verdict: { approved: review.verdict === "approve", reason: reasonIn(review) } };
}

/** A second opinion: no tools, a fresh conversation, and no worker slot. */
export const judgeStep: StepType<JudgeInput, Judgement> = {
  name: "goal-judge",
  input: inputSchema,
  result: judgementSchema,
  run: runJudge,
  summarize({ verdict, ...call }): StepSummary {
    if (!verdict) return summarizeCall(call.outcome === "ok" ? { ...call, outcome: "invalid-output" } : call);
    const texts = [{ name: "answer", text: verdict.reason }];
    if (verdict.approved) return { status: "succeeded", texts };
    return { status: "failed", category: "changes-requested", message: verdict.reason, texts };
  },
};
