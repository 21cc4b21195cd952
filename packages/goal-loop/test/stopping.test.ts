import { describe, expect, it } from "vitest";
import { calls, createWorld, FIX } from "./support/world.js";

const HOUR = 3_600_000;

describe.concurrent("stopping", () => {
  it("parks an agent that only asks, with its question, after one wrap-up turn", async (t) => {
    const world = await createWorld(t);
    const view = await world.run("echo Which answer do you want?");
    expect(view).toMatchObject({ status: "blocked", reason: "no-progress", turns: 4 });
    expect(view.message).toContain("Which answer do you want?");
    expect([3, 4].map((call) => world.prompt(call).includes("honest final report"))).toEqual([false, true]);
    expect(await world.resume({ limits: { maxNoProgress: 1 } })).toMatchObject({ reason: "no-progress", turns: 6 });
  });

  it("sees no progress in going back and forth, in notes, or in what was undone", async (t) => {
    const world = await createWorld(t, { defaults: { progressFile: "NOTES.md" } });
    const flip = "echo note $CALL >> NOTES.md; echo $((41 - CALL % 2)) > answer.txt; touch .mocharc$CALL";
    const view = await world.run(`${flip}; echo Working.`, { limits: { maxNoProgress: 2 } });
    expect(view).toMatchObject({ reason: "no-progress", turns: 4 });
    expect(world.prompt(3)).toContain("<progress>\nnote 1\nnote 2\n</progress>");
  });

  it("tells the last turn that it is the last, and goes on only once the limit is raised", async (t) => {
    const world = await createWorld(t);
    const stopped = { status: "blocked", reason: "max-turns", turns: 2, hint: "dogged resume g --max-turns 4" };
    // An empty answer counts, since a file changed.
    expect(await world.run("echo $CALL > work.txt", { limits: { maxTurns: 2 } })).toMatchObject(stopped);
    expect([1, 2].map((call) => world.prompt(call).includes("This is your last turn"))).toEqual([false, true]);
    expect(await world.resume()).toMatchObject(stopped);
    expect(await world.resume({ limits: { maxTurns: 3 } })).toMatchObject({ reason: "max-turns", turns: 3 });
  });

  it("ends a turn at the token budget and at the cost budget", async (t) => {
    const world = await createWorld(t);
    const agent = calls("spend 150; hold never", "spend 900; hold never", `${FIX}; claim`);
    const stopped = { status: "budget-limited", reason: "max-tokens", tokens: 150, calls: 1, failures: 0 };
    expect(await world.run(agent, { agent: "able", limits: { maxTokens: 100, maxCost: 1 } })).toMatchObject(stopped);
    expect(await world.resume()).toMatchObject(stopped);
    expect(await world.resume({ limits: { maxTokens: 9000 } })).toMatchObject({ reason: "max-cost", calls: 2 });
    expect(await world.resume({ limits: { maxCost: 2 } })).toMatchObject({ status: "succeeded", turns: 1 });
  });

  it("ends a turn at the time budget", async (t) => {
    const world = await createWorld(t);
    const view = await world.run("hold never", { limits: { maxTimeMs: 2500 } });
    expect(view).toMatchObject({ status: "budget-limited", reason: "max-time", failures: 0 });
  });
});

describe.concurrent("retries", () => {
  it("blocks after five empty replies in a row, and starts counting anew on resume", async (t) => {
    const world = await createWorld(t);
    const view = await world.run("true");
    expect(view).toMatchObject({ reason: "max-failures", turns: 1, calls: 5, deadLetters: [{ step: "turn-1" }] });
    const again = await world.resume({ limits: { maxFailures: 2 } });
    expect(again).toMatchObject({ reason: "max-failures", calls: 7, deadLetters: [{ step: "turn-1" }] });
  });

  it("tells the next attempt how the last one failed, and restarts the conversation after an overflow", async (t) => {
    const world = await createWorld(t);
    const agent = calls("echo out of luck >&2; exit 9", "fail context-overflow", `${FIX}; claim`);
    expect(await world.run(agent, { agent: "able" })).toMatchObject({ status: "succeeded", turns: 1, failures: 0 });
    expect(world.prompt(2)).toMatch(/<failure>.*exit code 9.*out of luck/s);
    expect([2, 3].map((call) => "conversation" in world.request(call))).toEqual([true, false]);
  });

  it("leaves a conversation that the program crashes on before it does anything", async (t) => {
    const world = await createWorld(t);
    const agent = calls("echo Working.", "exit 127", `${FIX}; claim`);
    expect(await world.run(agent, { agent: "able" })).toMatchObject({ status: "succeeded", calls: 3 });
    expect([2, 3].map((call) => "conversation" in world.request(call))).toEqual([true, false]);
  });

  it("takes work before a timeout for progress, and stops at the limit on turns", async (t) => {
    const world = await createWorld(t);
    const limits = { maxFailures: 1, maxTurns: 2 };
    const view = await world.run("echo $CALL > work.txt; timeOut", { limits });
    expect(view).toMatchObject({ reason: "max-turns", turns: 2, failures: 0 });
    expect(world.prompt(2)).toContain("Your last turn ran out of time");
  });

  it("waits out an outage that lasts for more attempts than may fail", async (t) => {
    const world = await createWorld(t);
    const agent = `[ $CALL -gt 6 ] || fail unavailable; ${FIX}; claim`;
    const goal = await world.start(agent);
    const skipping = setInterval(() => world.clock.skip(5000), 50);
    t.onTestFinished(() => clearInterval(skipping));
    expect(await goal.done).toMatchObject({ status: "succeeded", turns: 1, calls: 7 });
  });

  it("counts a turn that times out with nothing done as a failed attempt", async (t) => {
    const world = await createWorld(t);
    const view = await world.run("claim; hold never", { limits: { turnTimeoutMs: 300, maxFailures: 1 } });
    expect(view).toMatchObject({
      reason: "max-failures",
      lastClaim: undefined,
      hint: expect.stringContaining("--turn-timeout"),
    });
  });

  it("blocks at once when the worker cannot start, and is left as it was by a resume that cannot either", async (t) => {
    const world = await createWorld(t);
    const view = await world.run("no-such-agent");
    expect(view).toMatchObject({ status: "blocked", reason: "agent-error", calls: 1 });
    const refused = world.resume({ agentCmd: "not-installed", limits: { maxTurns: 9 } });
    await expect(refused).rejects.toMatchObject({ code: "missing-agent" });
    expect(await world.runtime.status("g")).toEqual(view);
    expect(await world.resume({ agentCmd: `${FIX}; claim` })).toMatchObject({ status: "succeeded" });
  });

  it("waits out a usage limit, also across a pause, and carries on by itself", async (t) => {
    const world = await createWorld(t);
    const liftsAt = Date.now() + HOUR;
    await world.start(calls(`fail usage-limit ${liftsAt}`, `${FIX}; claim`));
    const waiting = { reason: "usage-limit", wakeAt: new Date(liftsAt).toISOString(), calls: 1, failures: 0 };
    expect(await world.waiting()).toMatchObject(waiting);
    await world.pause();
    const goal = await world.restart();
    expect(await world.waiting()).toMatchObject(waiting);
    world.clock.skip(HOUR);
    expect(await goal.done).toMatchObject({ status: "succeeded", turns: 1, calls: 2 });
  });

  it("tries the fallbacks in order, and then waits for whichever agent is free first", async (t) => {
    const now = Date.now();
    const second = calls(":", `fail usage-limit ${now + HOUR}`, ":", `${FIX}; claim`);
    const world = await createWorld(t, { fallbacks: [second, `fail usage-limit ${now + 5 * HOUR}`] });
    const goal = await world.start(`fail usage-limit ${now + 9 * HOUR}`, { agent: "able" });
    expect(await world.waiting()).toMatchObject({ wakeAt: new Date(now + HOUR).toISOString(), calls: 3 });
    world.clock.skip(HOUR);
    expect(await goal.done).toMatchObject({ status: "succeeded", turns: 1, calls: 4 });
    expect(world.request(4).agent.command).toBe(second);
    expect(Object.keys(world.request(2))).not.toContain("conversation");
  });
});
