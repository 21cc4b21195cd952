import { until } from "@dogged/testkit";
import { expect, test } from "vitest";
import { createWorld, failure, tokens } from "./world.js";

test("neither retry nor catch turns --max-calls into success, and raising it carries on", async () => {
  const world = await createWorld();
  const body = `let done = 0; try { while (done < 5) { await ctx.retry({ prompt: "p" }); done++; } } catch { return "caught"; } finally { ctx.log("left"); } return done;`;
  const view = await world.run(body, { limits: { maxCalls: 3 } });
  expect(view).toMatchObject({ status: "budget-limited", reason: "max-calls", calls: 3, result: undefined });
  expect(await world.events("script.log")).toEqual([]);
  expect(await world.resume({ maxCalls: 5 })).toMatchObject({ status: "succeeded", result: 5 });
  expect(world.launched).toHaveLength(2);
});

test("calls that start together do not pass --max-calls, which is 1,000 by default", async () => {
  const world = await createWorld();
  const view = await world.run(`await Promise.all([..."abcdefgh"].map((p) => ctx.agent(p)));`, {
    limits: { maxCalls: 3 },
  });
  expect(view).toMatchObject({ status: "budget-limited", reason: "max-calls", failedCalls: [] });
  expect(world.launched).toHaveLength(3);
  expect((await (await createWorld()).run("return;")).limits.maxCalls).toBe(1000);
});

test("no call starts once spent plus reserved reaches the budget, and an overshoot is reported", async () => {
  const world = await createWorld();
  world.answer = async () => {
    await until(() => world.launched.length >= 2);
    return tokens(700);
  };
  const view = await world.run(`await Promise.all([..."abcdef"].map((p) => ctx.agent(p)));`, {
    limits: { maxTokens: 1000 },
  });
  expect(world.launched).toHaveLength(2);
  expect(view).toMatchObject({ status: "budget-limited", reason: "max-tokens", tokens: 1400 });
  expect(view.message).toContain("overshot the budget by 400 tokens");
});

test("a call that waited for a reservation starts when little of it was spent", async () => {
  const world = await createWorld();
  world.answer = () => tokens(10);
  const view = await world.run(`await Promise.all([..."abcdef"].map((p) => ctx.agent(p)));`, {
    limits: { maxTokens: 1000 },
  });
  expect(view).toMatchObject({ status: "succeeded", tokens: 60 });
});

test("a call whose prompt and system prompt cannot fit is not started", async () => {
  const world = await createWorld();
  const view = await world.run(`await ctx.agent({ prompt: "word ".repeat(600), systemPrompt: "word ".repeat(600) });`, {
    limits: { maxTokens: 1000 },
  });
  expect(view).toMatchObject({ status: "budget-limited", reason: "max-tokens", calls: 0 });
});

test("the budget counts failed calls, and reads the same at each point of a replay", async () => {
  const world = await createWorld();
  world.answer = () => ({ ...failure(), ...tokens(1000) });
  const body = `
    const seen = [];
    while (ctx.budget.remaining() > 2500) { await ctx.agent("p"); seen.push(ctx.budget.spent()); }
    await ctx.approval("Go on?");
    return { total: ctx.budget.total, seen };`;
  await world.run(body, { limits: { maxTokens: 5000 } });
  await world.runtime.command("r", { type: "approve" });
  expect(await world.resume()).toMatchObject({
    message: "3 calls failed.",
    result: { total: 5000, seen: [1000, 2000, 3000] },
  });
});

test("concurrency bounds the calls of the whole script", async () => {
  const world = await createWorld();
  let [running, most] = [0, 0];
  world.answer = async () => {
    most = Math.max(most, ++running);
    await until(() => most >= 2);
    running--;
    return {};
  };
  await world.run(`await ctx.fanOut([..."abcdef"], 6, (p) => p < "d" ? ctx.agent(p) : ctx.run(p));`, {
    concurrency: 2,
  });
  expect(most).toBe(2);
});

test("after an agent fails to sign in, no further call of it starts", async () => {
  const world = await createWorld();
  world.answer = () => failure("bad key", "auth");
  const view = await world.run(`return ctx.fanOut([..."abcdef"], 1, async (p) => (await ctx.agent(p)).ok);`);
  expect(view).toMatchObject({ status: "failed", reason: "auth", calls: 1 });
  world.answer = () => ({});
  expect((await world.resume()).result).toEqual(Array(6).fill(true));
});

test("a provider's failure is retried without the script seeing it", async () => {
  const world = await createWorld();
  world.answer = () =>
    world.launched.length === 1 ? { ...failure("slow down", "rate-limit"), retryAt: Date.now() + 50 } : {};
  expect(await world.run(`return (await ctx.agent("p")).ok;`)).toMatchObject({
    result: true,
    calls: 2,
    failedCalls: [],
  });
});

test("--max-time stops a script that calls no agent", async () => {
  const world = await createWorld();
  const view = await world.run(`for (;;) await ctx.step("spin", () => 1);`, { limits: { maxTimeMs: 1 } });
  expect(view).toMatchObject({ status: "budget-limited", reason: "max-time" });
});
