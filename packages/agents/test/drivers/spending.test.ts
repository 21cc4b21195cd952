import { join } from "node:path";
import { type AgentDriver, addUsage, type Conversation, NO_USAGE } from "@dogged/core";
import { scratchDirectory, writeFiles } from "@dogged/testkit";
import { describe, expect, onTestFinished, test } from "vitest";
import { replay } from "../../src/conformance/index.js";
import { claudeDriver, codexDriver } from "../../src/index.js";

const KILLED = { code: null, signal: "SIGTERM" };
const lines = (...events: object[]) => events.map((event) => JSON.stringify(event)).join("\n");
const read = (driver: AgentDriver, conversation: Conversation | undefined, ...events: object[]) =>
  replay(driver, { stdout: lines(...events), exit: KILLED, request: { conversation } });

describe("Claude Code", () => {
  const usage = { input_tokens: 1e6, output_tokens: 0 };
  const init = (version?: string) => ({
    type: "system",
    subtype: "init",
    session_id: "s",
    claude_code_version: version,
  });
  const reply = (id: string, parent?: string) => ({
    type: "assistant",
    parent_tool_use_id: parent,
    message: { id, model: "claude-sonnet-4-5", usage, content: [] },
  });
  const tokens = (millions: number, costUSD?: number) => ({ m: { inputTokens: millions * 1e6, costUSD } });
  const result = (total: number, more = {}) => ({
    type: "result",
    result: "Done.",
    usage,
    total_cost_usd: total,
    ...more,
  });

  test("a killed turn has an estimated cost, with each reply of a subagent once", () => {
    const { report } = read(claudeDriver, undefined, init(), reply("a"), reply("b", "t"), reply("a"), reply("b", "t"));
    expect(report.usage).toEqual({ ...NO_USAGE, input: 2e6, cost: 6, estimated: true });
  });

  test("a result replaces the estimate, also in the events", () => {
    const { report, events } = read(claudeDriver, undefined, init(), reply("a"), result(2));
    expect(report.usage).toEqual({ ...NO_USAGE, input: 1e6, cost: 2 });
    const streamed = events.flatMap((event) => (event.type === "usage" ? [event.usage] : []));
    expect([streamed[0]?.cost, streamed.reduce(addUsage).cost]).toEqual([3, 2]);
  });

  test.each([
    ["has", 6],
    ["has lost", 3],
  ])("a killed turn is counted once when the session's total %s it", (_, total) => {
    const { conversation } = read(claudeDriver, undefined, init("2.1.358"), reply("a")).report;
    const closing = result(total, { model_usage_since_last_result: tokens(1, 3) });
    expect(read(claudeDriver, conversation, init("2.1.358"), reply("b"), closing).report.usage.cost).toBe(3);
  });

  test.each([
    ["2.1.276", [1, 1, 1], [1, 1.5, 2]],
    ["2.1.277", [1, 2, 3], [1, 2.5, 4.5]],
    [undefined, [1, 1, 1], [1, 1.5, 2]],
    [undefined, [1, 2, 3], [1, 2.5, 4.5]],
  ])("version %s, with totals of %j million tokens, costs the same for each turn", (version, millions, totals) => {
    let conversation: Conversation | undefined;
    const spent = totals.map((total, turn) => {
      const closing = result(total, { modelUsage: tokens(millions[turn] ?? 0) });
      const { report } = read(claudeDriver, conversation, init(version), closing);
      conversation = report.conversation;
      return report.usage;
    });
    expect(spent).toMatchObject([1, 1.5, 2].map((cost) => ({ cost, input: 1e6 })));
  });

  test("an older version's subagents are counted from the totals", () => {
    const { report } = read(claudeDriver, undefined, init("2.0.0"), result(9, { modelUsage: tokens(3) }));
    expect(report.usage).toMatchObject({ input: 3e6, cost: 9 });
  });
});

describe("Codex", () => {
  const usage = { input_tokens: 100, cached_input_tokens: 20, output_tokens: 10 };
  const started = { type: "thread.started", thread_id: "main" };
  const spawned = { type: "item.completed", item: { id: "1", type: "collab_tool_call", tool: "spawn_agent" } };
  const completed = { type: "turn.completed", usage };
  const rollout = (session_id: string, ...times: number[]) =>
    lines(
      { type: "session_meta", payload: { session_id } },
      ...times.map((at) => ({ type: "token_usage_record", timestamp: new Date(at), payload: { session_id, usage } })),
    );

  async function withRollouts(...events: object[]) {
    const home = scratchDirectory(onTestFinished);
    const file = (name: string) => `.codex/sessions/2027/01/01/rollout-2027-01-01T00-00-00-${name}.jsonl`;
    writeFiles(home, {
      stdout: lines(...events),
      [file("main")]: rollout("main", 500, 1500),
      [file("child")]: `${rollout("main", 1200, 1300)}\n{"type":"token_usage_record","time`,
      [file("other")]: rollout("other", 1500),
    });
    const ended = { startedAt: 1000, endedAt: 2000, stdout: join(home, "stdout") };
    const more = (await codexDriver.epilogue?.({ directory: home, env: { HOME: home }, ended })) ?? [];
    return read(codexDriver, undefined, ...events, ...more.map((line) => JSON.parse(line))).report;
  }

  test("subagents are counted from its session files", async () => {
    expect((await withRollouts(started, spawned, completed)).usage).toEqual({
      ...NO_USAGE,
      input: 240,
      cacheRead: 60,
      output: 30,
    });
  });

  test("a killed turn is counted from them, and not again with the next", async () => {
    const { usage: killed, conversation } = await withRollouts(started);
    const next = { ...completed, usage: { input_tokens: 200, cached_input_tokens: 40, output_tokens: 20 } };
    expect([killed.output, read(codexDriver, conversation, started, next).report.usage.output]).toEqual([30, 10]);
  });

  test("without them, a subagent's spending is marked as unseen", () => {
    expect(read(codexDriver, undefined, started, spawned, completed).report.usage).toMatchObject({ partial: true });
  });
});
