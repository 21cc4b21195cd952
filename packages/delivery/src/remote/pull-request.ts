import { type Attempt, outsideStep, subjectOf, usageSchema } from "@dogged/core";
import { type Forge, inertText, type PullRequest } from "@dogged/forge";
import { findingSchema } from "@dogged/verifier/schema";
import { isAncestor } from "@dogged/workspace";
import { z } from "zod";
import { evidenceSchema, forgeDestinationSchema } from "../data.js";
import { connect, retryInOutage } from "./forges.js";
import { openRemote } from "./git-remote.js";
import { isOfRun, isOwn, markOf, pullRequestText } from "./wording.js";

/** A short outage is tried through. After a longer one the run stops, and `resume` goes on. */
const MAX_OUTAGE_MS = 3000;

const inputSchema = z.object({
  destination: forgeDestinationSchema,
  /** The branch to merge into, if the remote has it, and the commit that the work began at. */
  base: z.string().optional(),
  from: z.string(),
  facts: z.object({
    ...{ name: z.string(), commit: z.string(), title: z.string() },
    ...{ reason: z.string().optional(), summary: z.string().optional() },
    closes: z.array(z.number()).readonly().optional(),
    evidence: evidenceSchema,
    concerns: z.array(findingSchema).readonly(),
    usage: usageSchema,
    spent: z.object({ calls: z.number(), timeMs: z.number() }).optional(),
  }),
});
type Input = z.infer<typeof inputSchema>;

/** Posts a comment, unless one with this mark is there. */
async function commentOnce(attempt: Attempt, forge: Forge, number: number, mark: string, text: string): Promise<void> {
  const { signal } = attempt;
  const { user } = await forge.repository({ signal });
  const comments = await forge.comments(number, { signal });
  if (comments.some((comment) => isOwn(comment, user) && comment.body.startsWith(mark))) return;
  await attempt.assertOwner();
  await forge.comment(number, `${mark}\n\n${text}`, { signal });
}

/** Concerns turn a pull request into a draft. Only a person turns it back. */
async function makeDraft(forge: Forge, { number, draft, state }: PullRequest, signal: AbortSignal): Promise<void> {
  if (!draft && state === "open") await forge.updatePullRequest(number, { draft: true }, { signal });
}

async function baseFor({ destination, base, from }: Input, forge: Forge, attempt: Attempt): Promise<string> {
  const { fetch, checkout } = await openRemote(attempt, destination);
  const tip = base && (await fetch(base));
  if (tip && !(await isAncestor(checkout, from, tip)))
    attempt.host.warn(
      `The remote's ${base} lacks commits that the work builds on, so the pull request holds those too.`,
    );
  if (base && tip) return base;
  const { defaultBranch } = await forge.repository({ signal: attempt.signal });
  if (base !== undefined)
    attempt.host.warn(`The remote has no branch ${base}, so the pull request is for ${defaultBranch}.`);
  return defaultBranch;
}

async function describe(input: Input, attempt: Attempt): Promise<PullRequest> {
  const { host, runId: run, signal } = attempt;
  const { facts, destination } = input;
  const forge = await connect(host, destination.forge);
  const { checkout } = await openRemote(attempt, destination);
  const diff = [
    "diff",
    "--numstat",
    "-z",
    "--no-renames",
    "--no-ext-diff",
    "--no-textconv",
    `${input.from}...${facts.commit}`,
  ];
  const files = (await checkout.text(diff)).split("\0").filter(Boolean);
  const text = pullRequestText({ ...facts, run, files }, host.redact);
  const body = `${text}\n\n${markOf(run, "pull request")}`;
  const title = inertText(subjectOf(host.redact(facts.title)));
  const draft = facts.concerns.length > 0;
  const known = await forge.findPullRequest(facts.name, { signal });
  const isOurs = known !== undefined && isOfRun(known.body, run);
  if (known && known.state !== "open" && isOurs && known.headCommit === facts.commit) return known;
  const base = known?.state === "open" ? known.base : await baseFor(input, forge, attempt);
  await attempt.assertOwner();
  if (known?.state !== "open") return forge.openPullRequest({ head: facts.name, base, title, body, draft }, { signal });
  if (isOurs) await forge.updatePullRequest(known.number, { title, body }, { signal });
  else await commentOnce(attempt, forge, known.number, markOf(run, facts.commit), text);
  if (draft) await makeDraft(forge, known, signal);
  return known;
}

/** Opens the branch's pull request. One that this run has opened gets the new text, and anyone else's a comment. */
export const pullRequestStep = outsideStep({
  name: "delivery-pull-request",
  input: inputSchema,
  value: z.object({ number: z.number(), url: z.string() }),
  async run(input, attempt): Promise<{ number: number; url: string }> {
    const { number, url } = await retryInOutage(attempt, MAX_OUTAGE_MS, () => describe(input, attempt));
    return { number, url };
  },
});

/** Answers a round, once. */
export const replyStep = outsideStep({
  name: "delivery-reply",
  input: z.object({
    forge: forgeDestinationSchema.shape.forge,
    number: z.number(),
    round: z.number(),
    text: z.string(),
    draft: z.boolean(),
  }),
  value: z.object({}),
  run: ({ forge: place, number, round, text, draft }, attempt) =>
    retryInOutage(attempt, MAX_OUTAGE_MS, async () => {
      const { signal } = attempt;
      const forge = await connect(attempt.host, place);
      await commentOnce(attempt, forge, number, markOf(attempt.runId, `round ${round}`), text);
      if (draft) await makeDraft(forge, await forge.pullRequest(number, { signal }), signal);
      return {};
    }),
});
