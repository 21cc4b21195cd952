import { describe, expect, it } from "vitest";
import { type GoalEvent, initialGoal, nextAction, transition } from "../src/machine/index.js";
import { calls, createWorld, FIX } from "./support/world.js";

const SUMMARY = "echo The cache was a dead end.";
const DONE = `${FIX}; claim`;
const EACH_TURN = { agent: "able", compactEvery: 1 };

describe.concurrent("compactEvery", () => {
  it("gives the agent's summary to the first prompt of the next conversation, and counts what it cost", async (t) => {
    const world = await createWorld(t);
    const agent = calls("echo One.", "echo Two.", `spend 70; ${SUMMARY}; claim`, "echo Three.", DONE);
    const run = await world.run(agent, { agent: "able", compactEvery: 2, limits: { maxNoProgress: 9 } });
    expect(run).toMatchObject({ status: "succeeded", turns: 4, calls: 5, tokens: 70, rejections: 0 });
    expect([1, 2, 3, 4, 5].filter((call) => "conversation" in world.request(call))).toEqual([2, 3, 5]);
    expect(world.request(3).access).toBe("read-only");
    expect([4, 5].map((call) => world.prompt(call).includes("The cache was a dead end."))).toEqual([true, false]);
  });

  it("keeps a conversation that the agent has compacted, and asks for a summary where it could not", async (t) => {
    const world = await createWorld(t);
    const agent = calls("echo One.", "echo Compacted.", "echo Two.", "exit 1", SUMMARY, DONE);
    expect(await world.run(agent, { ...EACH_TURN, agent: "compacting" })).toMatchObject({ status: "succeeded" });
    expect([2, 3, 4, 5].map((call) => world.request(call).compact)).toEqual([true, undefined, true, undefined]);
    expect(world.request(3).conversation).toEqual(world.request(2).conversation);
    expect(world.request(6)).not.toHaveProperty("conversation");
    expect(world.prompt(6)).toContain("The cache was a dead end.");
  });

  it("tries again after an outage, and goes on without a summary after any other failure", async (t) => {
    const world = await createWorld(t);
    const agent = calls("echo One.", "fail network", "fail context-overflow", DONE);
    expect(await world.run(agent, EACH_TURN)).toMatchObject({ status: "succeeded", turns: 2, calls: 4 });
    expect(world.request(4)).not.toHaveProperty("conversation");
    expect(world.prompt(4)).not.toContain("attempt at this turn failed");
    expect(await world.shown()).toContain("the agent gave no summary");
  });

  it("stops at a budget that the summary used up, and has the summary after a resume", async (t) => {
    const world = await createWorld(t);
    const agent = calls("echo One.", SUMMARY, DONE);
    expect(await world.run(agent, { ...EACH_TURN, limits: { maxCalls: 2 } })).toMatchObject({ turns: 1, calls: 2 });
    expect(await world.resume({ limits: { maxCalls: 3 } })).toMatchObject({ status: "succeeded" });
    expect(world.prompt(3)).toContain("The cache was a dead end.");
  });

  it("adopts the summary that was under way when the runner was killed", async (t) => {
    const world = await createWorld(t);
    await world.crashAt("summary", calls("echo One.", `hold summary; ${SUMMARY}`, DONE), EACH_TURN);
    world.open("summary");
    expect(await world.resume()).toMatchObject({ status: "succeeded", turns: 2, calls: 3 });
    expect(world.prompt(3)).toContain("The cache was a dead end.");
  });

  it("replays a journal whose conversations were restarted without a summary", () => {
    const before = { ...initialGoal({ id: "g", objective: "Go.", checks: [], compactEvery: 1 }), turns: 1 };
    const started: GoalEvent = {
      ...{ type: "goal.turn-started", turn: 2, attempt: 1, purpose: "work" },
      ...{ charged: true, last: false, messages: [] },
    };
    const state = transition({ ...before, conversation: { id: "c" }, conversationTurns: 1 }, started);
    expect(state).toMatchObject({ conversation: undefined, conversationTurns: 1 });
    expect(nextAction(state).type).toBe("turn");
  });
});
