import { type Attempt, checkoutAt, clip, clipTail, outsideStep, plainText } from "@dogged/core";
import { hasCode } from "@dogged/errors";
import type { Forge, ForgeComment, PullRequest } from "@dogged/forge";
import { commitAt, isAncestor } from "@dogged/workspace";
import { z } from "zod";
import { type Destination, deliveredSchema, forgeDestinationSchema, type Requests, requestsSchema } from "../data.js";
import { connect, retryInOutage } from "../remote/forges.js";
import { openRemote } from "../remote/git-remote.js";
import { ENDING_NAMES, type Look, requestsAmong, type Standing, standingOf } from "./standing.js";

const SHORTEST_PAUSE_MS = 2000;
const LONGEST_PAUSE_MS = 60_000;
const USUAL_OUTAGE_MS = 3_600_000;
/** For all the logs of a round, and for all its comments. */
const TEXT_ROOM = 48_000;

const inputSchema = z.object({
  destination: forgeDestinationSchema,
  branches: z.array(deliveredSchema),
  maxWaitMs: z.number(),
});
type Input = z.infer<typeof inputSchema>;

const valueSchema = z.union([
  z.object({ endings: z.array(z.enum(ENDING_NAMES)) }),
  z.object({ requests: requestsSchema }),
  z.object({ waitedFor: z.string() }),
]);
type Watched = z.infer<typeof valueSchema>;

interface Seen {
  readonly look: Look;
  readonly standing: Standing;
}

/** A forge may call a pull request unmergeable for other reasons, or not know yet. Git before 2.38 cannot tell. */
async function hasConflicts(
  shown: PullRequest,
  destination: Destination,
  attempt: Attempt,
): Promise<boolean | undefined> {
  try {
    const { fetch, checkout } = await openRemote(attempt, destination);
    const [head, base] = [await fetch(shown.head), await fetch(shown.base)];
    if (head && base) return (await checkout.ask(["merge-tree", "--write-tree", head, base])) === undefined;
  } catch (error) {
    if (!hasCode(error, "git-failed", "remote-failed")) throw error;
  }
  return shown.conflicts ?? (shown.draft ? false : undefined);
}

/** A forge shows a push only after a moment, and a person may merge while a round is at work. */
async function isBehind(
  { state, head, headCommit }: PullRequest,
  ours: string,
  destination: Destination,
  attempt: Attempt,
): Promise<boolean> {
  const checkout = checkoutAt(attempt.host);
  if (headCommit === ours || !(await commitAt(checkout, headCommit)) || !(await isAncestor(checkout, headCommit, ours)))
    return false;
  // Someone may have taken the last commit off the branch again.
  return state !== "open" || (await (await openRemote(attempt, destination)).tipOf(head)) !== headCommit;
}

/** Returns a function that looks at all the pull requests once. */
async function watcherOf(
  { destination, branches }: Input,
  attempt: Attempt,
): Promise<{ forge: Forge; look(): Promise<Seen[]> }> {
  const options = { signal: attempt.signal };
  const forge = await connect(attempt.host, destination.forge);
  const { user } = await forge.repository(options);
  // By comment, so that someone who has lost their access cannot go on steering.
  const mayWrite = new Map<string, boolean>();
  async function fromWriters(comments: readonly ForgeComment[]): Promise<ForgeComment[]> {
    const asked = new Map<string, boolean>();
    for (const { id, author } of comments.filter(({ id }) => !mayWrite.has(id))) {
      asked.set(author, asked.get(author) ?? (await forge.canWrite(author, options)));
      mayWrite.set(id, asked.get(author) === true);
    }
    return comments.filter(({ id }) => mayWrite.get(id));
  }
  async function look(): Promise<Seen[]> {
    const seen: Seen[] = [];
    for (const branch of branches) {
      const shown = await forge.pullRequest(branch.pullRequest?.number ?? 0, options);
      const isOpen = shown.state === "open";
      const conflicts = isOpen && shown.conflicts !== false ? await hasConflicts(shown, destination, attempt) : false;
      const pullRequest = { ...shown, conflicts };
      const checks = isOpen ? await forge.checks(pullRequest.headCommit, options) : [];
      const all = isOpen ? await forge.comments(pullRequest.number, options) : [];
      const comments = await fromWriters(requestsAmong(all, attempt.runId, user));
      const look = {
        pullRequest,
        checks,
        comments,
        isBehind: await isBehind(shown, branch.commit, destination, attempt),
      };
      seen.push({ look, standing: standingOf(look, branch.answered) });
    }
    return seen;
  }
  return { forge, look };
}

async function requestsOf(
  forge: Forge,
  { pullRequest }: Look,
  asked: Extract<Standing, { type: "asking" }>,
  attempt: Attempt,
): Promise<Requests> {
  const clean = (text: string): string => attempt.host.redact(plainText(text));
  const checks: Requests["checks"] = [];
  for (const check of asked.checks) {
    const log = (await forge.checkLog(check, { signal: attempt.signal })) ?? check.summary;
    const room = Math.min(12_000, Math.ceil(TEXT_ROOM / asked.checks.length));
    checks.push({ id: check.id, name: clip(clean(check.name), 200), log: log && clipTail(clean(log), room) });
  }
  const room = Math.max(500, Math.ceil(TEXT_ROOM / asked.comments.length));
  const comments = asked.comments.map(({ id, author, body, path, line }) => {
    const place = path && clip(clean([path, line ?? []].flat().join(":")), 300);
    return { id, author: clean(author), place, body: clip(clean(body), room) };
  });
  const { head: branch, headCommit: head, base } = pullRequest;
  return { branch, head, checks, comments, conflictsWith: asked.conflicts ? base : undefined };
}

/** Checks and comments arrive in bursts, so it goes only by what two looks in a row agree on. */
async function watch(input: Input, attempt: Attempt): Promise<Watched> {
  const { clock } = attempt.host;
  const withPatience = <Value>(work: () => Promise<Value>): Promise<Value> =>
    retryInOutage(attempt, attempt.limits.maxOutageMs ?? USUAL_OUTAGE_MS, work);
  const { forge, look } = await withPatience(() => watcherOf(input, attempt));
  for (let earlier = ""; ; ) {
    const seen = await withPatience(look);
    const now = JSON.stringify(
      seen.map(({ look, standing }) => [look.pullRequest.headCommit, look.checks.length, standing]),
    );
    const isSteady = now === earlier;
    earlier = now;
    const endings = seen.flatMap(({ standing }) => (standing.type === "ended" ? [standing.ending] : []));
    if (endings.length === seen.length && (isSteady || !endings.includes("green"))) return { endings };
    for (const { look, standing } of isSteady ? seen : [])
      if (standing.type === "asking")
        return { requests: await withPatience(() => requestsOf(forge, look, standing, attempt)) };
    const [pollsFor = "the checks and reviews"] = seen.flatMap(({ look, standing }) =>
      standing.type === "waiting" ? [`${standing.for} on ${look.pullRequest.url}`] : [],
    );
    const waited = clock.now() - attempt.startedAt;
    if (isSteady && waited >= input.maxWaitMs) return { waitedFor: pollsFor };
    const pause = Math.round(Math.min(Math.max(waited / 10, SHORTEST_PAUSE_MS), LONGEST_PAUSE_MS));
    await attempt.sleepUntil(clock.now() + pause, { atMostMs: pause, pollsFor });
  }
}

/** Waits until every pull request has ended or one asks for something. A crash does not restart the wait. */
export const watchStep = outsideStep({ name: "delivery-watch", input: inputSchema, value: valueSchema, run: watch });
