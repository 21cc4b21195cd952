import { clip } from "@dogged/text";
import type { Fact, PendingApproval, RunOverview, RunView } from "../contracts/run-view.js";
import { isActive, isFinal } from "./status.js";

type Fields = Readonly<Record<string, unknown>>;
type Standing = Pick<RunView, "status" | "parent" | "imported" | "worktree" | "notices">;

/** A kind without an `overview` may list the approvals that it waits for in its view. */
export function approvalsIn({ approvals }: Fields): PendingApproval[] {
  return Array.isArray(approvals) ? approvals.filter((item) => item?.node && item.message && item.requestedAt) : [];
}

function factsIn(fields: Fields): Fact[] {
  return Object.entries(fields).map(([name, value]) => ({
    name,
    text: clip(typeof value === "string" ? value : (JSON.stringify(value) ?? ""), 4000),
    isResult: name === "result",
  }));
}

/** A run inside another is driven through that one. */
function commonActions({ status, parent, worktree }: Standing, own: Partial<RunOverview>): string[] {
  return [
    ...(parent || isFinal(status) ? [] : [isActive(status) ? "pause" : "resume", "cancel"]),
    ...(own.approvals?.length && !isFinal(status) ? ["approve", "reject"] : []),
    ...(own.questions?.length && !isFinal(status) ? ["send"] : []),
    ...(worktree && !parent && !isActive(status) ? ["apply"] : []),
  ];
}

/** Nothing is running in a run whose runner is gone. */
function interruptedParts({ parts, counts }: Partial<RunOverview>): Partial<RunOverview> {
  const { running, ...others } = counts ?? {};
  return {
    ...(running && { counts: { ...others, interrupted: running } }),
    ...(parts && {
      parts: parts.map((part) => (part.status === "running" ? { ...part, status: "interrupted" } : part)),
    }),
  };
}

/** Completes what a kind and the extensions say of a run. One that is over, or only to be read, asks nothing of anyone. */
export function overviewOf(
  run: Standing,
  own: Partial<RunOverview>,
  fields: Fields,
  added: readonly Partial<RunOverview>[],
  now: number,
): RunOverview {
  const all = [{ ...own, facts: own.facts ?? factsIn(fields) }, ...added];
  const asking = run.imported || isFinal(run.status) ? [] : all;
  const asked = asking.flatMap((part) => part.approvals ?? []);
  const approvals = asked.filter(({ expiresAt = Infinity }) => expiresAt > now);
  const expired = asked.filter((approval) => !approvals.includes(approval));
  const questions = asking.flatMap((part) => part.questions ?? []);
  const offered = [...commonActions(run, { approvals, questions }), ...all.flatMap((part) => part.actions ?? [])];
  const told = (run.notices ?? []).map(({ by, text }) => ({ name: by, text, isResult: true }));
  const facts = [...all.flatMap((part) => part.facts ?? []), ...told].filter(({ text }) => text);
  const actions = run.imported ? [] : [...new Set(offered)];
  const cutOff = run.status === "interrupted" && interruptedParts(own);
  return { ...own, ...cutOff, approvals, ...(expired.length > 0 && { expired }), questions, actions, facts };
}
