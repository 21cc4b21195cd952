import { describe, expect, it } from "vitest";
import { transition } from "../src/index.js";
import { simulate } from "./support/simulation.js";

it("keeps every rule through 10,000 histories with crashes, pauses and lying agents", async () => {
  const counts = await simulate(10_000);
  const disturbances = ["crash", "lost events", "memoised", "pause", "message"];
  const limits = ["turns", "rejections", "failures", "calls", "tokens", "time"].map((name) => `max-${name}`);
  const endings = ["accepted", "forced", "no-progress", "agent-blocked", "agent-error", "protected-path", ...limits];
  expect([...disturbances, ...endings].filter((thing) => !(counts[thing] >= 100))).toEqual([]);
});

/** A machine that mistakes events of one type. */
const misreading = (type, change) => (state, event) =>
  transition(state, event.type === type ? { ...event, ...change(event) } : event);
/** A machine that leaves the wrong state after events of one type. */
const slipping = (type, change) => (state, event) => {
  const next = transition(state, event);
  return event.type === type ? { ...next, ...change(state, next) } : next;
};
const checking = (change) =>
  misreading("goal.checks-finished", ({ verification }) => ({
    verification: { ...verification, ...change(verification) },
  }));

describe("the simulation finds a planted bug", () => {
  it.for([
    [
      "a failing check is passed",
      checking(({ checks }) => ({ checks: checks.map((check) => ({ ...check, exitCode: 0 })) })),
      /passing checks|without a claim/,
    ],
    [
      "void checks count",
      checking(({ files }) => ({ files: { ...files, undone: undefined } })),
      /passing checks|without a claim/,
    ],
    [
      "a failed turn's claim counts",
      misreading("goal.turn-finished", ({ result }) => ({ result: { ...result, outcome: "ok" } })),
      /without a claim/,
    ],
    [
      "silence is the judge's yes",
      misreading("goal.judge-finished", ({ judgement }) => ({
        judgement: { verdict: { approved: true, reason: "" }, ...judgement },
      })),
      /judge's yes/,
    ],
    [
      "a yes outlives its files",
      slipping("goal.checks-finished", ({ claim }, next) => ({
        claim: next.claim && { ...next.claim, approval: claim?.approval },
      })),
      /judge's yes/,
    ],
    ["turns are free", misreading("goal.turn-started", () => ({ charged: false })), /turn limit/],
    [
      "a resume forgets the spending",
      slipping("goal.resumed", ({ spent }) => ({ spent: { ...spent, calls: 0 } })),
      /call budget/,
    ],
    ["rejections are not counted", slipping("goal.checks-finished", () => ({ rejections: 0 })), /rejection limit/],
    ["failures are not counted", slipping("goal.waited", () => ({ failures: 0 })), /failure limit/],
    ["going back and forth is progress", slipping("goal.turn-finished", () => ({ seen: [] })), /wrap-up/],
    ["a message stays in the inbox", slipping("goal.turn-started", ({ inbox }) => ({ inbox })), /exactly one turn/],
    ["a resume drops messages", slipping("goal.resumed", () => ({ inbox: [] })), /exactly one turn/],
    ["a resume revives a success", slipping("goal.resumed", () => ({ outcome: undefined })), /revived/],
    ["a wait never ends", slipping("goal.waited", ({ waitUntil }) => ({ waitUntil })), /never stops/],
  ])("%s", async ([, planted, rule]) => {
    await expect(simulate(2000, { transition: planted })).rejects.toThrow(rule);
  });
});
