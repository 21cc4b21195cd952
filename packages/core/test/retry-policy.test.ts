import { describe, expect, it } from "vitest";
import { describeFailure } from "../src/agent/describe-failure.js";
import { afterFailure, afterWait, decideRetry, situationOf } from "../src/agent/retry-policy.js";

const now = 1_000_000;
const after = (result, situation = {}) =>
  decideRetry(result, { failures: 1, maxFailures: 10, hasFallback: false, now, ...situation });

describe("decideRetry", () => {
  it("backs off from 2 s to 30 s", () => {
    const delays = [1, 2, 3, 4, 5, 9].map((failures) => after({ outcome: "network" }, { failures }).delayMs);
    expect(delays).toEqual([2000, 4000, 8000, 16_000, 30_000, 30_000]);
  });

  it("retries when the agent says, unless that time has passed", () => {
    expect(after({ outcome: "rate-limit", retryAt: now + 45_000 })).toMatchObject({ action: "retry", delayMs: 45_000 });
    expect(after({ outcome: "rate-limit", retryAt: now - 1 })).toMatchObject({ action: "retry", delayMs: 2000 });
  });

  it("starts a new conversation only after an overflow", () => {
    expect(["context-overflow", "crashed"].map((outcome) => after({ outcome }).fresh)).toEqual([true, false]);
  });

  it("waits out a usage limit or a long rate limit, however many failures came before", () => {
    for (const outcome of ["usage-limit", "rate-limit"]) {
      expect(after({ outcome, retryAt: now + 9e6 }, { failures: 10 })).toEqual({ action: "wait", until: now + 9e6 });
    }
  });

  it("waits longer each time when no reset time is known", () => {
    const minutes = (limitWaits) => (after({ outcome: "usage-limit" }, { limitWaits }).until - now) / 60_000;
    expect([0, 1, 2, 3, 4, 5000].map(minutes)).toEqual([5, 10, 20, 40, 60, 60]);
  });

  it.each([
    [{ outcome: "auth" }, /Sign in/],
    [{ outcome: "permission-denied" }, /Allow the tool/],
    [{ outcome: "unavailable", permanent: true }, /installed/],
  ])("gives up at once on %j and says what to fix", (result, hint) => {
    expect(after(result)).toEqual({ action: "give-up", reason: "permanent", hint: expect.stringMatching(hint) });
  });

  it("gives up when the attempts are used, naming the limit to raise", () => {
    expect(after({ outcome: "stalled", endedBy: "tool-timeout" }, { failures: 10 })).toEqual({
      action: "give-up",
      reason: "attempts-exhausted",
      hint: expect.stringContaining("tool timeout"),
    });
  });

  it("tries a fallback first, for the provider's failures only", () => {
    const action = (outcome) => after({ outcome }, { hasFallback: true }).action;
    expect(new Set(["rate-limit", "usage-limit", "auth", "unavailable", "network"].map(action))).toEqual(
      new Set(["fallback"]),
    );
    expect(["timeout", "invalid-output"].map(action)).toEqual(["retry", "retry"]);
  });
});

describe("the state between calls", () => {
  const start = { agent: 0, failures: 0, limitWaits: 0, conversation: { id: "first" } };
  const decide = (state, result) => decideRetry(result, { ...situationOf(state, 5, 1), now });
  const fail = (state, result) => afterFailure(state, decide(state, result), { ...result, endedAt: now });
  const limited = (ms) => ({ outcome: "usage-limit", retryAt: now + ms });

  it("waits for whichever agent is free first, and then begins with the first again", () => {
    const waiting = [limited(5e6), limited(9e6)].reduce(fail, start);
    expect(waiting).toMatchObject({ agent: 1, failures: 0, waitUntil: now + 5e6, conversation: undefined });
    expect(afterWait(waiting)).toMatchObject({ agent: 0, waitUntil: undefined });
  });

  it("stays with a fallback through a retry", () => {
    const retried = [{ outcome: "network" }, { outcome: "network" }].reduce(fail, start);
    expect(afterWait(retried)).toMatchObject({ agent: 1, failures: 0, outage: { calls: 1 } });
  });

  it("neither spins on a limit that is about to lift nor waits for ever", () => {
    expect(fail({ ...start, agent: 1 }, limited(1)).waitUntil).toBe(now + 2000);
    const after = (limitWaits) => decide({ ...start, agent: 1, limitWaits }, limited(1));
    expect([after(199), after(200)]).toMatchObject([{ action: "wait" }, { action: "give-up", reason: "usage-limit" }]);
  });
});

describe("describeFailure", () => {
  it("keeps the limit, the stop reason, the tool counts and stderr", () => {
    const result = { endedBy: "idle-timeout", stopReason: "toolUse", toolCalls: { read: 1, bash: 3 }, stderr: "oh\n" };
    expect(describeFailure({ outcome: "stalled", error: "No output\nfor 5m.", ...result })).toBe(
      "stalled (the idle timeout fired): No output for 5m.\nStop reason: toolUse\nTool calls: bash ×3, read ×1\nEnd of stderr:\noh",
    );
  });

  it("is bounded", () => {
    const long = "x".repeat(9000);
    const toolCalls = Object.fromEntries(Array.from({ length: 99 }, (_, index) => [index + long, index]));
    const text = describeFailure({
      outcome: "crashed",
      error: long,
      stopReason: long,
      stderr: `${long}end`,
      toolCalls,
    });
    expect(text.length).toBeLessThan(2500);
    expect(text).toMatch(/end$/);
  });
});

describe("an outage", () => {
  /** The waits until the policy gives up on a provider that stays down. */
  function waits(outcome, maxFailures, maxOutageMs) {
    let state = { agent: 0, failures: 0, limitWaits: 0 };
    const delays = [];
    for (;;) {
      const decision = decideRetry({ outcome }, { ...situationOf(state, maxFailures, 0, maxOutageMs), now });
      if (decision.action !== "retry") return { delays, total: delays.reduce((a, b) => a + b, 0), state };
      delays.push(decision.delayMs);
      state = afterWait(afterFailure(state, decision, { endedAt: now }));
    }
  }

  it.each(["unavailable", "network", "rate-limit"])(
    "of the kind %s is waited out for an hour, and is no failure",
    (outcome) => {
      const { delays, total, state } = waits(outcome, 5);
      expect([delays[0], Math.max(...delays), total, state.failures]).toEqual([2000, 300_000, 3_600_000, 0]);
    },
  );

  it("is a failure like any other where few are allowed, unless a time is set for it", () => {
    expect([waits("network", 2).total, waits("network", 2, 90_000).total]).toEqual([2000, 90_000]);
  });
});
