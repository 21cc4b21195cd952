import { rmSync } from "node:fs";
import { join } from "node:path";
import { until, writeFiles } from "@dogged/testkit";
import { describe, expect, test } from "vitest";
import { createWorld, failure, hang, tokens } from "./world.js";

/** Parks the run, so that a resume replays it without counting as a retry of its failures. */
const PARK = `await ctx.approval("Go on?");`;
const approve = (world) => world.runtime.command("r", { type: "approve" });
const reasons = (view) => view.misses.map(({ label, message }) => `${label}: ${message}`);

describe("keys", () => {
  test("three identical calls start three agents, and replay as three", async () => {
    const world = await createWorld();
    world.answer = () => `answer ${world.calls.length}`;
    await world.run(
      `const texts = []; for (const _ of "abc") texts.push((await ctx.agent("same")).text); ${PARK} return texts;`,
    );
    await approve(world);
    expect((await world.resume()).result).toEqual(["answer 1", "answer 2", "answer 3"]);
    expect(world.calls).toHaveLength(3);
  });

  test("the order of keys, inputs and skills does not matter, and nor does the description", async () => {
    const world = await createWorld();
    world.write({ a: "a", b: "b" });
    world.answer = () => ({ structured: { x: 1, y: 2 } });
    const script = (options) =>
      `import { z } from "zod"; export default async (ctx) => { await ctx.agent(${options}); ${PARK} }`;
    await world.run(
      script(
        `{ prompt: "p", inputs: ["a", "b"], skills: ["s", "t"], schema: z.object({ x: z.number(), y: z.number() }) }`,
      ),
    );
    world.edit(
      script(
        `{ schema: z.object({ y: z.number(), x: z.number() }), skills: ["t", "s"], inputs: ["./b", "a"], prompt: "p", description: "d", worktree: false }`,
      ),
    );
    expect((await world.resume()).misses).toEqual([]);
    expect(world.launched).toEqual([]);
  });

  test("every field that shapes a call is in its key, and the miss names it", async () => {
    const changes = {
      ...{ role: "tester", agent: "other", model: "m", systemPrompt: "s", inputs: ["README.md"], skills: ["s"] },
      ...{ readOnly: true, disableTools: true, maxTurns: 2, graceTurns: 1, schema: { type: "number" }, worktree: true },
    };
    const script = (all) =>
      `await ctx.fanOut(${JSON.stringify(all)}, 1, (options) => ctx.agent({ prompt: "p", schema: { type: "string" }, ...options })); ${PARK}`;
    const world = await createWorld();
    await world.run(script(Object.keys(changes).map(() => ({}))));
    world.edit(script(Object.entries(changes).map(([name, value]) => ({ [name]: value }))));
    const view = await world.resume();
    expect(view.misses.filter(({ label }) => label === "p").map(({ message }) => message)).toEqual(
      Object.keys(changes).map((name) => `Its ${name} changed.`),
    );
    expect(world.launched).toHaveLength(12);
  });

  test("identical calls stay with their branches when one branch is retried", async () => {
    const world = await createWorld();
    world.answer = async (prompt) => {
      if (prompt === "b") await until(() => world.launched.includes("same"));
      return prompt === "a" ? failure() : `${prompt} ${world.launched.filter((text) => text === "same").length}`;
    };
    await world.run(`
      const pairs = await Promise.all(["a", "b"].map(async (name) => [(await ctx.agent(name)).ok, ctx.random(), (await ctx.agent("same")).text]));
      ctx.setResult(pairs.map((pair) => pair.slice(1)));
      if (!pairs[0][0]) throw new Error("a failed");`);
    const { result } = await world.runtime.status("r");
    world.answer = () => ({});
    expect(await world.resume()).toMatchObject({ status: "succeeded", result });
    expect(world.launched).toEqual(["a"]);
  });
});

describe("order", () => {
  test("a recorded failure comes back whole unless the run failed", async () => {
    const world = await createWorld();
    world.answer = () => ({ ...failure(), ...tokens(7), text: "half" });
    const parked = await world.run(`const result = await ctx.agent("p"); ctx.setResult(result); ${PARK}`);
    await approve(world);
    const view = await world.resume();
    expect(view.result).toEqual(parked.result);
    expect(view).toMatchObject({
      message: "1 call failed.",
      result: { ok: false, text: "half", error: "crashed: boom", usage: { input: 7 } },
    });
    expect(world.launched).toEqual([]);
  });

  test("an outcome waits for an earlier one that the script asks for after unrecorded work", async () => {
    const world = await createWorld();
    world.answer = async (prompt) => {
      if (prompt === "b") await until(async () => (await world.events("script.log")).length > 0);
      return {};
    };
    const parked = await world.run(`
      const order = [];
      const late = async () => { await new Promise((go) => setTimeout(go, 30)); await ctx.agent("a"); order.push("a"); ctx.log("a"); };
      await Promise.all([late(), ctx.agent("b").then(() => order.push("b"))]);
      ctx.setResult(order); ${PARK}`);
    expect(parked.result).toEqual(["a", "b"]);
    expect((await world.resume()).result).toEqual(["a", "b"]);
  });

  test("resuming a failed run leaves alone the failures that a retry overcame", async () => {
    const world = await createWorld();
    world.answer = (prompt) => (world.launched.length === 1 || prompt === "last" ? failure() : {});
    const failed = await world.run(
      `await ctx.retry({ prompt: "flaky" }); if (!(await ctx.agent("last")).ok) throw new Error("no");`,
    );
    expect(failed.failedCalls).toMatchObject([{ label: "last" }]);
    world.answer = () => ({});
    expect((await world.resume()).status).toBe("succeeded");
    expect(world.launched).toEqual(["last"]);
  });

  test("calls that were asked for are finished before a throw fails the run", async () => {
    const world = await createWorld();
    const body = `const all = Promise.all(["a", "b", "c"].map(ctx.agent)); await ctx.step("check", () => { if (!ctx.vars.again) throw new Error("no"); }).finally(() => { ctx.vars.again = true; }); await all;`;
    expect((await world.run(body, { concurrency: 1 })).status).toBe("failed");
    expect(world.launched).toEqual(["a", "b", "c"]);
    expect((await world.resume()).status).toBe("succeeded");
    expect(world.launched).toEqual([]);
  });

  test("a call that a pause ended runs again, and the script never sees it fail", async () => {
    const world = await createWorld();
    world.answer = (prompt, signal) => (prompt === "two" ? hang(signal) : {});
    const handle = await world.start(
      `try { return [(await ctx.agent("one")).ok, (await ctx.agent("two")).ok]; } catch { return "caught"; }`,
    );
    await until(() => world.launched.includes("two"));
    handle.pause();
    expect(await handle.done).toMatchObject({ status: "paused", failedCalls: [] });
    world.answer = () => ({});
    expect(await world.resume()).toMatchObject({ result: [true, true], misses: [] });
    expect(world.launched).toEqual(["two"]);
  });
});

describe("edits", () => {
  const flow = (first) =>
    `await ctx.run("before"); await ctx.agent(${first}); await ctx.agent("next"); await ctx.run("test"); ${PARK}`;

  test("once a writing call misses, later commands run afresh, and agent calls do not", async () => {
    const world = await createWorld();
    await world.run(flow(`"fix"`));
    world.edit(flow(`"fix better"`));
    const view = await world.resume();
    expect(world.launched).toEqual(["fix better", "$ test"]);
    expect(reasons(view)).toEqual([
      "fix better: Its prompt changed.",
      "test: It follows agent-3, which ran anew and may have written.",
      "Go on?: It follows agent-3, which ran anew and may have written.",
    ]);
    expect(view.approvals).toHaveLength(1);
    await world.resume();
    expect(world.launched).toEqual([]);
  });

  test("a command still runs afresh when the run stopped between it and the miss", async () => {
    const world = await createWorld();
    await world.run(flow(`"fix"`));
    world.edit(flow(`"fix better"); await ctx.gatherReplies([ctx.mail("user", "Now?")]`));
    expect((await world.resume()).status).toBe("blocked");
    await world.runtime.command("r", { type: "send", text: "yes" });
    await world.resume();
    expect(world.launched).toEqual(["$ test"]);
  });

  test("a read-only call that misses leaves commands alone", async () => {
    const world = await createWorld();
    await world.run(flow(`{ prompt: "look", readOnly: true }`));
    world.edit(flow(`{ prompt: "look again", readOnly: true }`));
    await world.resume();
    expect(world.launched).toEqual(["look again"]);
  });

  test("an inserted call is new, and a removed one holds nothing up", async () => {
    const world = await createWorld();
    await world.run(`await ctx.agent("a"); await ctx.agent("gone"); await ctx.agent("b"); ${PARK}`);
    world.edit(`await ctx.agent("inserted"); await ctx.agent("a"); await ctx.agent("b"); ${PARK}`);
    expect(reasons(await world.resume())[0]).toBe("inserted: It is a new call.");
    expect(world.launched).toEqual(["inserted"]);
  });

  test("after a failure, a changed role or a changed step is made again", async () => {
    const world = await createWorld();
    const script = (value) =>
      `await ctx.agent({ prompt: "p", role: "r" }); ctx.setResult(await ctx.step("s", () => ${value})); throw 1;`;
    world.roles.r = "Be brief.";
    await world.run(script(1));
    world.roles.r = "Be thorough.";
    world.edit(script(2));
    const view = await world.resume();
    expect(reasons(view)).toEqual(["p: Its role or a skill changed.", "s: Its code changed."]);
    expect(view.result).toBe(2);
  });

  test("an edit to an imported module is a new version", async () => {
    const world = await createWorld();
    writeFiles(world.top, { "words.ts": `export const word: string = "old";` });
    await world.run(
      `import { word } from "./words.js"; export default async (ctx) => { await ctx.agent(word); ${PARK} }`,
    );
    writeFiles(world.top, { "words.ts": `export const word: string = "new";` });
    expect((await world.resume()).versions[1].changed).toEqual([join(world.top, "words.ts")]);
    expect(world.launched).toEqual(["new"]);
  });

  test("an agent that a killed runner left behind is ended before its replacement starts", async () => {
    const world = await createWorld({ real: true });
    const agent = `p=$(cat); if [ "$p" = old ]; then echo $$ > "$OUT/pid"; exec sleep 600; fi; kill -0 $(cat "$OUT/pid") 2>/dev/null && echo overlap || echo alone`;
    world.edit(
      `ctx.agent("old"); await ctx.run('until [ -s "$OUT/pid" ]; do sleep 0.02; done'); ctx.log("running"); await ctx.sleep("1h");`,
    );
    await world.runUntilKilled("running", agent);
    world.edit(`return (await ctx.agent("new")).text;`);
    expect((await world.resume()).result).toBe("alone");
  });
});

describe("files", () => {
  const READ = `await ctx.agent({ prompt: "read", inputs: ["spec.md"], readOnly: true });`;

  test("an input that someone else changed makes its call miss, once", async () => {
    const world = await createWorld();
    world.write({ "spec.md": "one" });
    await world.run(`${READ} await ctx.agent("other"); ${PARK}`);
    world.write({ "spec.md": "two" });
    expect(reasons(await world.resume())).toEqual(["read: Its input changed: spec.md."]);
    expect(world.launched).toEqual(['read\n\nInput file "spec.md":\n```\ntwo\n```']);
    await world.resume();
    expect(world.launched).toEqual([]);
  });

  test.each([
    ["an agent", `await ctx.agent("write")`],
    ["a command that deletes it", `await ctx.run("rm")`],
    [
      "a step",
      `await ctx.step("write", async () => (await import("node:fs")).writeFileSync(ctx.cwd + "/spec.md", "two"))`,
    ],
  ])("the run's own later change to an input is no miss: %s", async (_who, call) => {
    const world = await createWorld();
    world.write({ "spec.md": "one", ".gitignore": "spec.md" });
    world.answer = (prompt) => {
      if (prompt === "write") world.write({ "spec.md": "two" });
      if (prompt === "$ rm") rmSync(join(world.root, "spec.md"));
      return {};
    };
    await world.run(`${READ} ${call}; ${PARK}`);
    expect(await world.resume()).toMatchObject({ status: "awaiting-approval", misses: [], drift: [] });
    expect(world.launched).toEqual([]);
  });

  test("an input that an earlier call of the script writes anew makes its call miss", async () => {
    const world = await createWorld();
    world.answer = (prompt) => {
      if (prompt.startsWith("plan")) world.write({ "spec.md": prompt });
      return {};
    };
    await world.run(`await ctx.agent("plan A"); ${READ} ${PARK}`);
    world.edit(`await ctx.agent("plan B"); ${READ} ${PARK}`);
    expect(reasons(await world.resume())).toContain("read: Its input changed: spec.md.");
  });

  test("resume names the files that a finished call wrote and someone else changed, and keeps them", async () => {
    const world = await createWorld();
    world.answer = (prompt) => {
      world.write(prompt === "one" ? { edited: "1", deleted: "1", rewritten: "1", kept: "1" } : { rewritten: "2" });
      return {};
    };
    await world.run(`await ctx.agent("one"); await ctx.agent("two"); ${PARK}`);
    world.write({ edited: "mine", unrelated: "mine" });
    rmSync(join(world.root, "deleted"));
    expect((await world.resume()).drift).toEqual(["deleted", "edited"]);
    expect(world.read("edited")).toBe("mine");
    expect(world.launched).toEqual([]);
  });
});

describe("notes", () => {
  test("phases and log lines are recorded once, and a phase may be entered twice", async () => {
    const world = await createWorld();
    await world.run(`
      ctx.phase("work"); ctx.phase("work"); ctx.log("tick", 1); ctx.log("tick", 1);
      ctx.phase("check"); ${PARK}
      ctx.phase("work"); ctx.log("tick", 1); ctx.log("key " + ${JSON.stringify(world.env.API_KEY)});`);
    await approve(world);
    const { phases } = await world.resume();
    expect(phases.map(({ name }) => name)).toEqual(["work", "check", "work"]);
    expect(phases.map(({ endedAt }) => endedAt)).toEqual([
      phases[1].startedAt,
      phases[2].startedAt,
      expect.any(String),
    ]);
    const lines = (await world.events("script.log")).map(({ text }) => text);
    expect(lines.slice(0, 3)).toEqual(["tick 1", "tick 1", "tick 1"]);
    expect(lines.slice(3)).toEqual([expect.not.stringContaining("secret-value")]);
  });

  test("vars, now, random and steps survive", async () => {
    const world = await createWorld();
    const parked = await world.run(`
      ctx.vars.id ??= Math.random();
      const value = await ctx.step("once", () => { ctx.vars.steps = (ctx.vars.steps ?? 0) + 1; return { at: new Date(), n: Math.random() }; });
      ctx.setResult({ ...ctx.vars, value, type: typeof value.at, now: ctx.now(), random: [ctx.random(), ctx.random()] }); ${PARK}`);
    expect(parked.result).toMatchObject({ steps: 1, type: "string" });
    expect(parked.result.random[0]).not.toBe(parked.result.random[1]);
    await approve(world);
    expect((await world.resume()).result).toEqual(parked.result);
  });
});
