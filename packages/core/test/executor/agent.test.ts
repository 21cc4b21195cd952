import { rmSync } from "node:fs";
import { join } from "node:path";
import { fakeClock, until } from "@dogged/testkit";
import { describe, expect, it, vi } from "vitest";
import { isCallAlive } from "../../src/executor/index.js";
import { fakeDriver } from "./fake-driver.mjs";
import { harness } from "./harness.js";

describe("an agent call", () => {
  it("closes stdin after the prompt, works in its own directory, and reports what happened", async () => {
    const script = 'tool 1; untool 1; spend 7; printf "\\033[31m$SERVICE_TOKEN" >&2; answer "$PWD $(pwd -P) $EXTRA"';
    const call = harness().agent(script, { env: { EXTRA: "extra" } });
    const { result, activity } = call.start();
    expect(await result).toMatchObject({
      outcome: "ok",
      text: `${call.cwd} ${call.cwd} extra`,
      usage: { input: 7 },
      toolCalls: { bash: 1 },
      stderr: "[redacted]",
    });
    expect(call.read("prompt.1")).toBe("Do it.");
    expect(activity.map(({ type }) => type)).toEqual(["tool-started", "tool-finished", "usage"]);
  });

  it("fails when the agent exits 0 halfway through its output", async () => {
    expect(await harness().agent(`printf '{"type":"te'`).run()).toMatchObject({ outcome: "crashed" });
  });

  it("is permanently unavailable when the program is missing or cannot be described", async () => {
    const { agent } = harness();
    const missing = { ...fakeDriver(), launch: async () => ({ program: "no-such-agent", args: [], stdin: "" }) };
    const advising = { ...missing, unavailable: async () => ({ message: "Not here.", hint: "Install it." }) };
    const broken = { ...missing, launch: () => Promise.reject(new Error("bad settings")) };
    for (const [driver, error] of [
      [missing, /no-such-agent was not found/],
      [advising, /Not here. Install it./],
      [broken, /bad settings/],
    ]) {
      const expected = { outcome: "unavailable", permanent: true, error: expect.stringMatching(error) };
      expect(await agent("", {}, driver).run()).toMatchObject(expected);
    }
  });

  it("is cancelled by an abort, even if the agent then answers and exits 0, and keeps its usage", async () => {
    const call = harness().agent("trap 'answer bye; exit 0' TERM; spend 3; hold never");
    const { result, saw, abort } = call.start();
    await saw("usage");
    abort();
    expect(await result).toMatchObject({ outcome: "cancelled", endedBy: "abort", text: "", usage: { input: 3 } });
    expect(await isCallAlive(call.directory)).toBe(false);
  });

  it("starts nothing when it is aborted, or its caller deposed, beforehand", async () => {
    const { agent } = harness();
    const [aborted, deposed, beforeStart] = [agent("answer hi"), agent("answer hi"), vi.fn()];
    expect(await aborted.run({ signal: AbortSignal.abort(), beforeStart })).toMatchObject({ outcome: "cancelled" });
    const assertOwner = () => Promise.reject(new Error("not ours"));
    await expect(deposed.run({ assertOwner, beforeStart })).rejects.toThrow("not ours");
    expect([aborted.starts(), deposed.starts(), beforeStart.mock.calls.length]).toEqual([0, 0, 0]);
  });

  it("times out", async () => {
    expect(await harness().agent("hold never", { timeoutMs: 50 }).run()).toMatchObject({
      outcome: "timeout",
      endedBy: "timeout",
      error: "The agent did not finish within 50ms.",
    });
  });

  it("is only cut short by a timeout that its driver excuses", async () => {
    const driver = fakeDriver();
    const reader = (...given) => ({ ...driver.reader(...given), excuseTimeout: (ms) => `Away for ${ms} ms` });
    const call = harness().agent("hold never", { timeoutMs: 50 }, { ...driver, reader });
    expect(await call.run()).toMatchObject({ outcome: "cancelled", endedBy: "abort", error: "Away for 50 ms" });
  });

  it("has crashed when its keeper dies, and leaves no process behind", async () => {
    const call = harness().agent("echo $PPID > keeper; say hi; hold never");
    const { result, saw } = call.start();
    await saw("text");
    process.kill(Number(call.read("keeper")), "SIGKILL");
    expect(await result).toMatchObject({ outcome: "crashed", endedBy: "lost" });
    expect(await isCallAlive(call.directory)).toBe(false);
  });
});

describe("the watchdog", () => {
  const limits = { idleTimeoutMs: 1000, toolTimeoutMs: 5000 };

  it("ends a stream that goes silent, and names the idle limit, also to a later owner", async () => {
    const clock = fakeClock();
    const call = harness({ clock }).agent("say hi; hold never", limits);
    const { result, saw } = call.start();
    await saw("text");
    await clock.advance(1000);
    const first = await result;
    expect(first).toMatchObject({ outcome: "stalled", endedBy: "idle-timeout", error: expect.stringContaining("1s") });
    rmSync(join(call.directory, "result.json"));
    expect(await call.run()).toEqual(first);
  });

  it("lets a quiet tool call outlast the idle limit, and leaves no timer", async () => {
    const clock = fakeClock();
    const call = harness({ clock }).agent("tool 1; hold go; untool 1; answer done", limits);
    const { result, saw } = call.start();
    await saw("tool-started");
    await clock.advance(4999);
    call.touch("go");
    expect(await result).toMatchObject({ outcome: "ok" });
    expect(clock.wakeTimes()).toEqual([]);
  });

  it.each([
    ["tool 1; tool 2; untool 1", 5000, "tool-timeout"],
    ["tool 1; untool 1", 1000, "idle-timeout"],
  ])("after `%s` fires at %i ms as %s", async (script, ms, endedBy) => {
    const clock = fakeClock();
    const { result, saw } = harness({ clock }).agent(`${script}; hold never`, limits).start();
    await saw("tool-finished");
    await clock.advance(ms - 1);
    expect(clock.wakeTimes()).toEqual([clock.now() + 1]);
    await clock.advance(1);
    expect(await result).toMatchObject({ outcome: "stalled", endedBy });
  });

  it("keeps the answer of an agent that finishes and then fails to exit", async () => {
    const clock = fakeClock();
    const { result, saw } = harness({ clock }).agent("answer done; turn; hold never", limits).start();
    await saw("model-turn");
    await clock.advance(1000);
    expect(await result).toMatchObject({ outcome: "ok", text: "done" });
  });

  it("does not time an agent that cannot announce its tool calls", async () => {
    const clock = fakeClock();
    await harness({ clock })
      .agent("say hi; hold never", limits, fakeDriver({ toolEvents: false }))
      .start()
      .saw("text");
    expect(clock.wakeTimes()).toEqual([]);
  });
});

describe("turn and spending limits", () => {
  const busy = "spend 10; tool 1; untool 1; turn; tool 2; untool 2; turn; hold never";
  const wrapsUp = `if [ -z "$CONVERSATION" ]; then ${busy}; else spend 5; tool 3; answer "$CONVERSATION"; fi`;

  it("asks for a wrap-up in the same conversation, and adds up both starts", async () => {
    const call = harness().agent(wrapsUp, { maxTurns: 2, graceTurns: 2 });
    const beforeStart = vi.fn();
    const result = await call.run({ beforeStart });
    expect(result).toMatchObject({ outcome: "ok", usage: { input: 15 }, toolCalls: { bash: 3 } });
    expect(result.text).toBe(result.conversation.id);
    expect(call.read("prompt.2")).toContain("2 more turns");
    expect(beforeStart).toHaveBeenCalledOnce();
  });

  it.each([
    [2, {}, 2],
    [0, {}, 1],
    [2, { conversation: false }, 1],
  ])("gives up when the turns run out (grace %i, %j)", async (graceTurns, capabilities, starts) => {
    const call = harness().agent(busy, { maxTurns: 2, graceTurns }, fakeDriver(capabilities));
    expect(await call.run()).toMatchObject({ outcome: "timeout", endedBy: "max-turns" });
    expect(call.starts()).toBe(starts);
  });

  it("accepts an answer given on the last allowed turn, with the last allowed token", async () => {
    const script = "tool 1; untool 1; turn; answer done; spend 10; turn";
    const call = harness().agent(script, { maxTurns: 2, allowance: { tokens: 10 } });
    expect(await call.run()).toMatchObject({ outcome: "ok", text: "done" });
    expect(call.starts()).toBe(1);
  });

  it.each([
    [{ tokens: 15 }, "tool 1"],
    [{ cost: 1 }, "true"],
  ])("ends the call mid-turn once %j is spent", async (allowance, next) => {
    const call = harness().agent(`spend 10; spend 10; ${next}; hold never`, { allowance });
    expect(await call.run()).toMatchObject({ outcome: "cancelled", endedBy: "allowance", usage: { input: 20 } });
  });
});

describe("structured output", () => {
  const schema = { type: "object", properties: { n: { type: "integer" } }, required: ["n"] };
  const repairs = `if [ -e prompt.2 ]; then answer '{"n":2}'; else spend 1; answer '{"n":"two"}'; fi`;

  it("puts the schema in the prompt, and finds the JSON in the answer", async () => {
    const call = harness().agent(`answer 'Here: {"n":1}.'`, { schema });
    expect(await call.run()).toMatchObject({ outcome: "ok", structured: { n: 1 } });
    expect(call.read("prompt.1")).toContain(JSON.stringify(schema));
    expect(call.starts()).toBe(1);
  });

  it.each([true, false])("repairs once, restating the task only without a conversation (%s)", async (conversation) => {
    const call = harness().agent(repairs, { schema }, fakeDriver({ conversation }));
    expect(await call.run()).toMatchObject({ outcome: "ok", structured: { n: 2 }, usage: { input: 1 } });
    const prompt = call.read("prompt.2");
    expect(prompt).toMatch(/\/n: .*integer/);
    expect([prompt.includes("Do it."), prompt.includes('"two"')]).toEqual([!conversation, !conversation]);
  });

  it.each(["answer nope", "answer ''"])("is invalid after one failed repair: %s", async (script) => {
    const call = harness().agent(script, { schema });
    expect(await call.run()).toMatchObject({ outcome: "invalid-output", error: "The answer holds no JSON." });
    expect(call.starts()).toBe(2);
  });

  it("spends nothing on a repair once the allowance is gone", async () => {
    const call = harness().agent("answer nope; spend 1", { schema, allowance: { tokens: 1 } });
    expect(await call.run()).toMatchObject({ outcome: "invalid-output" });
    expect(call.starts()).toBe(1);
  });
});

describe("a program that lingers after its closing event", () => {
  const closing = () => {
    const driver = fakeDriver();
    const reader = (...given) => {
      const inner = driver.reader(...given);
      return { ...inner, isClosed: () => inner.finish({ code: null }).outcome !== "crashed" };
    };
    return { ...driver, reader };
  };

  it("is ended, and its answer stands", async () => {
    const result = await harness().agent("answer done; hold never", {}, closing()).run();
    expect([result.outcome, result.text, result.endedBy]).toEqual(["ok", "done", undefined]);
  });

  it("keeps its answer when the timeout comes while no runner is alive", async () => {
    const call = harness().agent("answer done; say hi; hold never", { timeoutMs: 4000 }, closing());
    const runner = call.startElsewhere();
    await runner.saw("text");
    await runner.kill();
    await until(async () => !(await isCallAlive(call.directory)));
    expect(await call.run()).toMatchObject({ outcome: "ok", text: "done" });
  });
});

describe("after a crash", () => {
  it("adopts the live agent: one start, one writer", async () => {
    const call = harness({ maxWorkers: 1 }).agent("spend 4; (hold go; echo child >> log) & wait; answer done");
    const runner = call.startElsewhere();
    await runner.saw("usage");
    await runner.kill();
    expect(await isCallAlive(call.directory)).toBe(true);
    const beforeStart = vi.fn();
    const { result, saw } = call.start({ beforeStart });
    await saw("usage");
    call.touch("go");
    expect(await result).toMatchObject({ outcome: "ok", text: "done", usage: { input: 4 } });
    expect([call.starts(), call.read("log"), beforeStart.mock.calls.length]).toEqual([1, "child\n", 0]);
  });

  it("collects a finished start, and goes on with the repair that it needs", async () => {
    const script = "if [ -e prompt.2 ]; then answer 1; else say hi; hold go; answer one; fi";
    const call = harness({ maxWorkers: 1 }).agent(script, { schema: { type: "number" } });
    const runner = call.startElsewhere();
    await runner.saw("text");
    await runner.kill();
    call.touch("go");
    await until(async () => !(await isCallAlive(call.directory)));
    const first = await call.run();
    expect(first).toMatchObject({ outcome: "ok", structured: 1 });
    expect(await call.run()).toEqual(first);
    rmSync(join(call.directory, "result.json"));
    expect(await call.run({ signal: AbortSignal.abort() })).toEqual(first);
    expect(call.starts()).toBe(2);
  });

  it("lets a deposed caller go without touching the agent, which its successor can end", async () => {
    const { agent, newExecutor } = harness();
    const call = agent("say hi; hold never");
    const { result, saw, depose } = call.start();
    await saw("text");
    depose();
    await expect(result).rejects.toThrow("deposed");
    expect(await isCallAlive(call.directory)).toBe(true);
    expect(await call.run({ on: newExecutor(), signal: AbortSignal.abort() })).toMatchObject({ outcome: "cancelled" });
    expect(await isCallAlive(call.directory)).toBe(false);
  });
});
