import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { runAgentTask } from "@dogged/core";
import { fakeClock, until, writeFiles } from "@dogged/testkit";
import { describe, expect, test } from "vitest";
import { z } from "zod";
import { createWorld, failure, hang, tokens } from "./world.js";

const withZod = (body) => `import { z } from "zod"; export default async (ctx) => { ${body} }`;

describe("agent", () => {
  test("gives a real program's answer, typed by a zod schema or a JSON Schema", async () => {
    const world = await createWorld({ real: true });
    const body = withZod(`
      const a = await ctx.agent({ prompt: "p", schema: z.object({ n: z.number().transform((n) => n * 2), tag: z.string().default("none") }) });
      const b = await ctx.agent({ prompt: "p", schema: { type: "object", required: ["n"] } });
      const c = await ctx.agent({ prompt: "p", schema: z.object({ n: z.number().refine((n) => n > 50, "too small") }) });
      return [a, b, c];`);
    const { result, failedCalls } = await world.run(body, { agentCmd: `echo '{"n": 21}'` });
    expect(result).toMatchObject([
      {
        ok: true,
        text: '{"n": 21}',
        structured: { n: 42, tag: "none" },
        usage: { input: 0 },
        durationMs: expect.any(Number),
      },
      { ok: true, structured: { n: 21 } },
      { ok: false, error: expect.stringContaining("too small") },
    ]);
    expect(readFileSync(result[0].artifactPath, "utf8")).toContain('{"n": 21}');
    expect(failedCalls).toHaveLength(1);
  });

  test("passes its options on, and takes the run's agent and model by default", async () => {
    const world = await createWorld();
    const body = `
      await ctx.agent({ prompt: "a", systemPrompt: "s", maxTurns: 3, graceTurns: 1, disableTools: true });
      await ctx.agent({ prompt: "b", agent: "other", readOnly: true });`;
    await world.run(body, { agent: "main", model: "big" });
    expect(world.calls).toMatchObject([
      { agent: { name: "main", model: "big" }, systemPrompt: "s", maxTurns: 3, graceTurns: 1, access: "none" },
      { agent: { name: "other" }, access: "read-only" },
    ]);
    expect(world.calls[1].agent.model).toBeUndefined();
  });

  test("quotes inputs so that they cannot end the quote, and only names a large or binary one", async () => {
    const world = await createWorld();
    world.write({ "a.md": "\ufeff```\r\nx\r\n", big: "x".repeat(200_000), bin: Uint8Array.of(1, 2, 0, 255) });
    await world.run(`await ctx.agent({ prompt: "p", inputs: ["a.md", "big", "bin"] });`);
    expect(world.launched[0].split("\n\n")).toEqual([
      "p",
      'Input file "a.md":\n````\n```\nx\n````',
      'Input file "big": open it yourself.',
      'Input file "bin": open it yourself.',
    ]);
  });

  test("the loser of a race is ended when the script returns, and that is said", async () => {
    const world = await createWorld();
    world.answer = (prompt, signal) => (prompt === "slow" ? hang(signal) : {});
    const view = await world.run(
      `return (await Promise.race([ctx.agent("slow"), ctx.agent("fast"), ctx.sleep("1h")])).text;`,
    );
    expect(view).toMatchObject({
      status: "succeeded",
      result: "fast!",
      openSteps: [],
      message: "1 call had not finished when the script returned.",
    });
  });
});

describe("worktrees", () => {
  test("a result is recorded before its worktree goes, and a failed call's diff is kept but not merged", async () => {
    const world = await createWorld();
    world.answer = (prompt, _signal, { cwd }) => {
      writeFiles(cwd, { [prompt]: `${prompt}\n` });
      return prompt === "bad" ? failure() : {};
    };
    const { result } = await world.run(
      `return ctx.fanOut(["good", "bad"], 1, (prompt) => ctx.agent({ prompt, worktree: true }));`,
    );
    expect(result).toMatchObject([
      { ok: true, changedFiles: ["good"] },
      { ok: false, changedFiles: ["bad"] },
    ]);
    expect(readFileSync(result[1].patchPath, "utf8")).toContain("+bad");
    expect([world.read("good"), existsSync(join(world.root, "bad")), existsSync(world.calls[0].cwd)]).toEqual([
      "good\n",
      false,
      false,
    ]);
    const finished = (await world.events("step.finished")).map(({ step }) => step);
    expect(finished.indexOf("agent-1")).toBeLessThan(finished.indexOf("agent-1~remove"));
  });

  test("a merge conflict blocks the run until a person has settled it, and the call is not made again", async () => {
    const world = await createWorld();
    world.answer = (_prompt, _signal, { cwd }) => {
      writeFiles(cwd, { "README.md": "theirs\n" });
      world.write({ "README.md": "ours\n" });
      return {};
    };
    const view = await world.run(`return (await ctx.agent({ prompt: "p", worktree: true })).ok;`);
    expect(view).toMatchObject({ status: "blocked", reason: "merge-conflict" });
    world.write({ "README.md": "both\n" });
    expect(await world.resume()).toMatchObject({ status: "succeeded", result: true });
    expect(world.launched).toEqual([]);
  });
});

test("run gives a command's output and exit code, and takes values through env", async () => {
  const world = await createWorld({ real: true });
  const { result } = await world.run(`return [
    await ctx.run('printf "%s\\\\n" "$V" | tee out', { env: { V: "$(no)" } }),
    await ctx.run("echo bad >&2; exit 3"),
    await ctx.run("sleep 600", { timeout: "50ms" }),
  ];`);
  expect(result).toMatchObject([
    { ok: true, exitCode: 0, text: "$(no)", changedFiles: ["out"] },
    { ok: false, exitCode: 3, stderr: expect.stringContaining("bad") },
    { ok: false, error: expect.stringContaining("timed out") },
  ]);
});

test("a JSON Schema that no answer could match is thrown before an agent is paid", async () => {
  const world = await createWorld();
  const view = await world.run(`await ctx.agent({ prompt: "p", schema: { items: { type: "integr" } } });`);
  expect([view.message, world.launched]).toEqual([expect.stringMatching(/schema.items.type: .*"integer"/), []]);
});

test("review reads a typed verdict or a last line, and no verdict is never a yes", async () => {
  const world = await createWorld();
  const finding = { severity: "major", file: "a.ts", line: 3, issue: "Off by one." };
  const answers = [
    `I found one.\n\`\`\`json\n${JSON.stringify({ verdict: "request-changes", findings: [finding] })}\n\`\`\``,
    "Fine.\nVERDICT: approve",
    "Looks good to me.",
  ];
  world.answer = () => answers[world.launched.length - 1];
  const view = await world.run(`return ctx.fanOut([1, 2, 3], 1, () => ctx.review("Check a.ts"));`);
  expect(view.result).toMatchObject([
    { ok: true, approved: false, verdict: "request-changes", findings: [finding] },
    { ok: true, approved: true, summary: "Fine." },
    { ok: false, approved: false, error: expect.stringContaining("no verdict") },
  ]);
  expect(view.failedCalls).toMatchObject([{ label: "Check a.ts" }]);
  expect(world.calls[0].access).toBe("read-only");
});

describe("flow", () => {
  test("retry makes three attempts with feedback, and returns the last result", async () => {
    const world = await createWorld();
    world.answer = () => failure(`boom ${world.launched.length}`);
    const view = await world.run(
      `return (await ctx.retry(() => ctx.agent("p"), { feedback: (last) => last.error })).error;`,
    );
    expect(view.result).toBe("crashed: boom 3");
    expect(world.launched).toEqual([
      "p",
      ...[1, 2].map((n) => `p\n\nFeedback on an earlier attempt:\ncrashed: boom ${n}`),
    ]);
  });

  test("retry tries again after a throw, and throws the last error", async () => {
    const world = await createWorld();
    const view = await world.run(
      `return ctx.retry((attempt) => { throw new Error("attempt " + attempt); }, { attempts: 2 }).catch((error) => error.message);`,
    );
    expect(view.result).toBe("attempt 2");
  });

  test("fanOut keeps the items' order and its limit", async () => {
    const world = await createWorld();
    world.answer = async (prompt) => {
      if (prompt === "a") await until(() => world.launched.includes("c"));
      return {};
    };
    const view = await world.run(`
      let [running, most] = [0, 0];
      const texts = await ctx.fanOut(new Set("abc"), 2, async (p, i) => { most = Math.max(most, ++running); const { text } = await ctx.agent(p); running--; return text + i; });
      return { texts, most, none: await ctx.fanOut([], 2, ctx.agent) };`);
    expect(view.result).toEqual({ texts: ["a!0", "b!1", "c!2"], most: 2, none: [] });
  });

  test("in a pipeline, items go at their own pace and one's failure leaves the others going", async () => {
    const world = await createWorld();
    world.answer = async (prompt) => {
      if (prompt === "slow") await until(() => world.launched.includes("fast! again"));
      return {};
    };
    const view =
      await world.run(`return ctx.pipeline(["slow", "bad", "fast"], (item) => ctx.agent(item), (first, item) => {
      if (item === "bad") throw new Error("no good");
      return ctx.agent(first.text + " again");
    }, (second, _item, index) => second.text + index);`);
    expect(view.result).toEqual(["slow! again!0", null, "fast! again!2"]);
    expect(view.failedCalls).toEqual([{ call: "pipeline-1[1]", label: "stage 2", error: "flow.ts:3: no good" }]);
  });

  test("a rendered plan's steps can be passed to agent", async () => {
    const world = await createWorld();
    const view = await world.run(
      `const plan = ctx.renderTemplate("fix", { task: ctx.args.task }); for (const step of plan) await ctx.agent(step); return plan.map(({ role }) => role);`,
      { args: { task: "It $& {{ crashes }}" } },
    );
    expect(view.result).toEqual(["explorer", "implementer", "reviewer"]);
    expect(world.launched).toEqual(Array(3).fill(expect.stringContaining("It $& {{ crashes }}")));
  });
});

describe("step", () => {
  test("refuses ctx calls, also after an await", async () => {
    const world = await createWorld();
    const view = await world.run(`return ctx.step("s", async () => {
      await new Promise(setImmediate);
      const calls = [() => ctx.agent("p"), () => ctx.run("x"), ctx.now, () => ctx.log("x"), () => ctx.step("t", () => 1)];
      return Promise.all(calls.map(async (call) => { try { await call(); } catch (error) { return error.code; } }));
    });`);
    expect(view.result).toEqual(Array(5).fill("call-inside-step"));
  });

  test("records an error, which comes back with its code and is not run again", async () => {
    const world = await createWorld();
    const parked = await world.run(`
      await ctx.step("s", () => { throw Object.assign(new TypeError("at " + Math.random()), { code: "E_MINE" }); })
        .catch(({ name, code, message }) => ctx.setResult({ name, code, message }));
      await ctx.approval("Go on?");`);
    expect(parked.result).toMatchObject({ name: "TypeError", code: "E_MINE" });
    expect((await world.resume()).result).toEqual(parked.result);
  });
});

test("a sleep that was paused waits only for what is left", async () => {
  const clock = fakeClock();
  const world = await createWorld({ clock });
  const isWaiting = async () => (await world.runtime.status("r")).status === "waiting";
  const handle = await world.start(`const start = ctx.now(); await ctx.sleep("10s"); return ctx.now() - start;`);
  await until(isWaiting);
  handle.pause();
  await handle.done;
  await clock.advance(7000);
  const resumed = world.resume();
  await until(isWaiting);
  await clock.advance(3000);
  expect((await resumed).result).toBe(10_000);
});

test("a command hides a failure as the shell does, unless it is strict", async () => {
  const world = await createWorld({ real: true });
  const call = (options) => `(await ctx.run("(exit 3) | cat", ${options})).exitCode`;
  expect((await world.run(`ctx.setResult([${call("{}")}, ${call("{ strict: true }")}]);`)).result).toEqual([0, 3]);
});

describe("goal", () => {
  const CONCERN = { code: "already-green", message: "The checks passed before any work." };

  /** Stands in for the goal loop: one agent call, and a record of each request. */
  function goalPlugin(requests) {
    const kind = {
      ...{
        name: "goal",
        input: z.any(),
        event: z.never(),
        stateVersion: 1,
        initial: () => ({}),
        reduce: (data) => data,
      },
      async prepare(request, { limits }) {
        requests.push({ request, limits });
        return { input: request, title: "goal", writes: true };
      },
      async drive(run) {
        const profile = await run.host.profile({});
        const { ok, failure } = await runAgentTask(run, {
          step: "turn",
          prompt: run.input.objective,
          profile,
          maxFailures: 1,
        });
        return { status: ok ? "succeeded" : failure.category === "budget" ? "budget-limited" : "blocked" };
      },
      view: () => ({ turns: 1, concerns: [CONCERN] }),
    };
    return { name: "goal", runKinds: [kind] };
  }

  test("is a child run whose spending counts, and it runs afresh after a writing call misses", async () => {
    const requests = [];
    const world = await createWorld({ plugins: [goalPlugin(requests)] });
    world.answer = (prompt) => {
      world.write({ [prompt]: "x" });
      return tokens(10);
    };
    const flow = (prompt) =>
      `await ctx.agent("${prompt}"); ctx.setResult(await ctx.goal({ objective: "green", checks: ["true"], limits: { maxTurns: 2 } })); await ctx.approval("Go on?");`;
    const view = await world.run(flow("one"), { agent: "main" });
    expect(view).toMatchObject({
      tokens: 20,
      calls: 2,
      concerns: [CONCERN],
      result: { ok: true, runId: "r+goal-1", turns: 1, changedFiles: ["green"], concerns: [CONCERN] },
    });
    expect(requests).toMatchObject([
      { request: { objective: "green", checks: ["true"], agent: "main" }, limits: { maxTurns: 2 } },
    ]);
    world.edit(flow("two"));
    await world.resume();
    expect(world.launched).toEqual(["two", "green"]);
  });

  test("stops the script at the script's limit, and is taken up again when that is raised", async () => {
    const requests = [];
    const world = await createWorld({ plugins: [goalPlugin(requests)] });
    const view = await world.run(`await ctx.agent("p"); return (await ctx.goal({ objective: "green" })).ok;`, {
      limits: { maxCalls: 1 },
    });
    expect(view).toMatchObject({ status: "budget-limited", reason: "max-calls" });
    expect((await world.resume({ maxCalls: 2 })).result).toBe(true);
    expect(requests).toHaveLength(1);
  });
});
