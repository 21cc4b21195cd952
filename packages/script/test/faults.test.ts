import { readFileSync } from "node:fs";
import { join } from "node:path";
import { childStep } from "@dogged/core";
import { expect, test } from "vitest";
import { z } from "zod";
import { createWorld, failure } from "./world.js";

/** Answers with its prompt and its step. "slow" waits until "same" has been asked, and "flaky" crashes once. */
const AGENT = `p=$(cat); echo "$p" >> "$OUT/launched"
case $p in
  slow) until grep -q same "$OUT/launched"; do sleep 0.02; done;;
  flaky) [ -e "$OUT/crashed" ] || { touch "$OUT/crashed"; exit 1; };;
esac
echo "$p by $DOGGED_STEP"`;

test("one failure in a fan-out of 20 costs one launch on resume, and the miss is explained", async () => {
  const world = await createWorld();
  world.answer = (prompt) => (prompt === "item 3" ? failure() : {});
  const failed = await world.run(`
    return ctx.fanOut(Array.from({ length: 20 }, (_, i) => i + 1), 4, async (n) => {
      const result = await ctx.agent("item " + n);
      if (!result.ok) throw new Error(result.error);
      return result.text;
    });`);
  expect(failed).toMatchObject({ status: "failed", failedCalls: [{ label: "item 3" }] });
  expect(world.launched).toHaveLength(20);

  world.answer = () => ({});
  const view = await world.resume();
  expect(world.launched).toEqual(["item 3"]);
  expect(view).toMatchObject({ status: "succeeded", failedCalls: [] });
  expect(view.result).toEqual(Array.from({ length: 20 }, (_, i) => `item ${i + 1}!`));
  expect(view.misses).toEqual([
    { call: "agent-3", label: "item 3", reason: "failed", message: "It failed before: crashed: boom" },
  ]);
});

test("after a kill each branch gets its own result, a race has the same winner, and nothing runs again", async () => {
  const world = await createWorld({ real: true });
  world.edit(`
    const [a, b] = [ctx.agent("slow"), ctx.agent("fast")];
    const winner = Promise.race([a, b]);
    const branches = await Promise.all([a, b].map(async (first) => [(await first).text, (await ctx.agent("same")).text]));
    ctx.log("settled");
    await ctx.sleep(1);
    return { winner: (await winner).text, branches };`);
  expect((await world.runUntilKilled("settled", AGENT)).signal).toBe("SIGKILL");

  expect((await world.resume()).result).toEqual({
    winner: "fast by agent-2",
    branches: [
      ["slow by agent-1", "same by agent-4"],
      ["fast by agent-2", "same by agent-3"],
    ],
  });
  expect(world.lines("launched").sort()).toEqual(["fast", "same", "same", "slow"]);
});

test("a nested call that crashed once and then succeeded is reused after a kill", async () => {
  const world = await createWorld({ real: true });
  world.edit(`
    const inner = (prompt) => ctx.pipeline([prompt], (item) => ctx.retry({ prompt: item }), (result) => result.text);
    const result = await ctx.fanOut(["flaky"], 1, inner);
    ctx.log("nested");
    await ctx.sleep(1);
    return result;`);
  expect((await world.runUntilKilled("nested", AGENT)).signal).toBe("SIGKILL");

  expect(await world.resume()).toMatchObject({ result: [["flaky by agent-2"]], failedCalls: [], misses: [] });
  expect(world.lines("launched")).toEqual(["flaky", "flaky"]);
});

test("a script inside another run keeps its calls across the attempts of its step", async () => {
  const outer = {
    ...{
      name: "outer",
      input: z.string(),
      event: z.never(),
      stateVersion: 1,
      initial: () => ({}),
      reduce: (data) => data,
    },
    prepare: async (file) => ({ input: file, title: "outer", writes: true }),
    drive: async (run) => {
      const child = { kind: "script", name: "flow", request: { file: run.input } };
      return { status: (await run.step({ step: "flow", attempt: run.state.stops + 1 }, childStep, child)).status };
    },
  };
  const world = await createWorld({ plugins: [{ name: "outer", runKinds: [outer] }] });
  world.edit(`await ctx.agent("first"); if (!(await ctx.agent("second")).ok) throw new Error("no");`);
  world.answer = (prompt) => (prompt === "second" ? failure() : {});
  const handle = await world.runtime.start({ kind: "outer", id: "r", request: world.file, executor: "fake" });
  expect((await handle.done).status).toBe("failed");

  world.answer = () => ({});
  expect((await world.resume()).status).toBe("succeeded");
  expect(world.launched).toEqual(["second"]);
});

test("fixing the last prompt and adding a comment reuses the rest, shows the change and keeps both versions", async () => {
  const world = await createWorld();
  world.answer = (prompt) => (prompt === "bad" ? failure() : {});
  const flow = (last) => `
    await ctx.agent("one");
    await ctx.run("make");
    const last = await ctx.agent("${last}");
    if (!last.ok) throw new Error(last.error);
    return last.text;`;
  expect((await world.run(flow("bad"))).status).toBe("failed");

  world.edit(`// Now with a comment.\n${flow("good")}`);
  const view = await world.resume();
  expect(world.launched).toEqual(["good"]);
  expect(view).toMatchObject({
    ...{ status: "succeeded", result: "good!", failedCalls: [] },
    misses: [{ label: "good", reason: "changed", message: "Its prompt changed." }],
    versions: [{ changed: [] }, { changed: [world.file] }],
  });
  const [before, after] = view.versions.map(({ copy }) => readFileSync(join(copy, "flow.ts"), "utf8"));
  expect(before).toContain('"bad"');
  expect(after).toContain('"good"');
});
