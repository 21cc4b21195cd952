import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { agentReportSchema, totalTokens } from "@dogged/core";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { replay } from "../../src/conformance/index.js";
import {
  builtInDrivers,
  claudeDriver,
  codexDriver,
  commandDriver,
  geminiDriver,
  opencodeDriver,
  piDriver,
} from "../../src/index.js";
import { MAX_ANSWER } from "../../src/output/answer.js";
import { RECORDINGS, recording } from "./recordings.js";

const KILLED = { code: null, signal: "SIGKILL", stderr: "", endedAt: 0 };
const lines = (...events: object[]) => events.map((event) => JSON.stringify(event)).join("\n");

setFlagsFromString("--expose-gc");
const collectGarbage = runInNewContext("gc");
function heapUsed(): number {
  collectGarbage();
  return process.memoryUsage().heapUsed;
}

/** A piece of text, and the start of a call that never finishes. */
const ENDLESS: Record<string, (id: string, text: string) => object[]> = {
  command: (_, text) => [{ text }],
  pi: (toolCallId, delta) => [
    { type: "tool_execution_start", toolCallId, toolName: "bash", args: {} },
    { type: "message_update", assistantMessageEvent: { type: "text_delta", delta } },
  ],
  opencode: (_, text) => [{ type: "text", part: { text } }],
  codex: (id, command) => [{ type: "item.started", item: { id: id + command, type: "command_execution", command } }],
  claude: (id, text) => [{ type: "assistant", message: { content: [{ type: "tool_use", id, name: text }] } }],
  gemini: (_, content) => [{ type: "message", role: "assistant", content }],
  acp: (_, text) => [{ acp: "update", update: { sessionUpdate: "agent_message_chunk", content: { text } } }],
};

describe.each(builtInDrivers)("$name", (driver) => {
  const success = RECORDINGS[driver.name]?.[0] ?? { stdout: "" };

  test("gives a valid report for any lines and any stderr", () => {
    const line = fc.oneof(fc.string({ unit: "binary" }), fc.json(), fc.constantFrom(...success.stdout.split("\n")));
    const exit = fc.record({ code: fc.option(fc.nat(255)), stderr: fc.string({ unit: "binary" }) });
    fc.assert(
      fc.property(fc.array(line), exit, (output, exit) => {
        agentReportSchema.parse(replay(driver, { stdout: output.join("\n"), exit }).report);
      }),
      { seed: 5, numRuns: 100 },
    );
  });

  test("keeps little of 48 MB of output", () => {
    const request = { agent: { name: "a", driver: driver.name }, prompt: "", cwd: "/", access: "write" } as const;
    const reader = driver.reader(request, { conversationId: "c" });
    const before = heapUsed();
    let heard = 0;
    for (let count = 0; count < 1500; count++) {
      for (const event of ENDLESS[driver.name]?.(`call-${count}`, "x".repeat(32_000)) ?? []) {
        heard += reader.read(JSON.stringify(event)).length;
      }
    }
    expect(heard).toBeGreaterThanOrEqual(1500);
    expect(heapUsed() - before).toBeLessThan(12_000_000);
    expect(reader.finish(KILLED).outcome).toBe("crashed");
  });
});

describe.each(builtInDrivers.filter((driver) => driver !== commandDriver))("$name", (driver) => {
  const { stdout } = RECORDINGS[driver.name]?.[0] ?? { stdout: "" };

  test("fails when it exits 0 halfway through its last event", () => {
    expect(replay(driver, { stdout: stdout.slice(0, -12) }).report).toMatchObject({ outcome: "crashed", text: "" });
  });

  test("passes over lines that are not events", () => {
    const noisy = `\uFEFF${stdout.replaceAll("\n", '\r\nWarning: rate limit\n{"type":"new"}\n[1]\n')}`;
    expect(replay(driver, { stdout: noisy })).toEqual(replay(driver, { stdout }));
  });

  test("does not take what a tool printed on stderr for the cause of a crash", () => {
    const cut = stdout.trimEnd().split("\n").slice(0, -1).join("\n");
    const { report } = replay(driver, { stdout: cut, exit: { code: 1, stderr: "401 Unauthorized" } });
    expect(report.outcome).toBe("crashed");
  });
});

test("an answer that is too long keeps its start and its end, and says what is missing", () => {
  const { text } = replay(commandDriver, { stdout: `start\n${"x".repeat(3 * MAX_ANSWER)}\nGOAL: complete\n` }).report;
  expect(text.replace(/x+/g, "x")).toBe(`start\nx\n[${2 * MAX_ANSWER + 21} characters left out]\nx\nGOAL: complete`);
});

test("pi's events tell of each step, in order", () => {
  const { events } = replay(piDriver, recording("pi", "shell"));
  expect(events.map(({ type }) => type).join(" ")).toBe(
    "usage tool-started tool-finished model-turn text text usage model-turn",
  );
  expect(events[1]).toMatchObject({ name: "bash", detail: "echo hello > hello.txt" });
});

test("pi's failed requests are notices, not model turns", () => {
  const types = replay(piDriver, recording("pi", "http-429")).events.map(({ type }) => type);
  expect(types.filter((type) => type !== "usage")).toEqual(["notice", "notice", "notice"]);
});

test("OpenCode has not finished after a summary, unless it exits by itself", () => {
  const [error, ...summary] = recording("opencode", "overflow-once").stdout.split("\n").slice(0, 4);
  expect(replay(opencodeDriver, { stdout: [error, ...summary].join("\n"), exit: KILLED }).report.outcome).toBe(
    "crashed",
  );
});

test("Codex keeps the thread's totals through a failure, so that the next success counts what it spent", () => {
  const totals = { input: 80, output: 10, cacheRead: 20, cacheWrite: 0 };
  const failure = replay(codexDriver, {
    ...recording("codex", "http-429"),
    request: { conversation: { id: "t", totals } },
  });
  const next = replay(codexDriver, {
    ...recording("codex", "resume"),
    request: { conversation: failure.report.conversation },
  });
  expect([totalTokens(failure.report.usage), totalTokens(next.report.usage)]).toEqual([0, 220]);
});

test("Codex's words before a tool call are not its answer", () => {
  const stdout = lines(
    { type: "item.completed", item: { id: "1", type: "agent_message", text: "Let me look." } },
    { type: "item.completed", item: { id: "2", type: "file_change", status: "completed" } },
    { type: "turn.completed" },
  );
  expect(replay(codexDriver, { stdout }).report).toMatchObject({ outcome: "empty-output", text: "" });
});

describe("Claude Code", () => {
  const use = (id: string, name: string) => ({
    type: "assistant",
    message: { content: [{ type: "tool_use", id, name }] },
  });
  const done = (id: string) => ({ type: "user", message: { content: [{ type: "tool_result", tool_use_id: id }] } });
  const stream = (event: object) => ({ type: "stream_event", event });
  const denied = (id: string, name: string) => ({
    type: "system",
    subtype: "permission_denied",
    tool_use_id: id,
    tool_name: name,
  });
  const result = { type: "result", subtype: "success", is_error: false, result: "Done." };

  test("makes one model turn of a reply whose tools finish while it streams", () => {
    const start = stream({ type: "message_start", message: {} });
    const stdout = lines(
      start,
      use("a", "Read"),
      done("a"),
      use("b", "Read"),
      done("b"),
      stream({ type: "message_delta" }),
    );
    const types = replay(claudeDriver, { stdout }).events.map(({ type }) => type);
    expect(types.indexOf("model-turn")).toBe(types.length - 1);
  });

  test("has spent what it streamed when it is killed", () => {
    const stdout = recording("claude", "streamed").stdout.trimEnd().split("\n").slice(0, -1).join("\n");
    expect(replay(claudeDriver, { stdout, exit: KILLED }).report.usage).toMatchObject({ input: 320, output: 40 });
  });

  test("succeeds when it works around a refusal", () => {
    const stdout = lines(use("a", "Bash"), denied("a", "Bash"), done("a"), use("b", "Edit"), done("b"), result);
    expect(replay(claudeDriver, { stdout }).report.outcome).toBe("ok");
  });

  test("succeeds when a read-only call is refused a change", () => {
    const { report } = replay(claudeDriver, { ...recording("claude", "denied"), request: { access: "read-only" } });
    expect(report.outcome).toBe("ok");
  });
});

describe("Gemini CLI", () => {
  test("has spent its replies' tokens when it is killed over ACP", () => {
    const stdout = recording("gemini", "acp-mcp").stdout.trimEnd().split("\n").slice(0, -1).join("\n");
    expect(totalTokens(replay(geminiDriver, { stdout, exit: KILLED }).report.usage)).toBe(220);
  });

  test("has crashed when its launcher is killed, though its child reports a cancellation", () => {
    const stdout = lines({ type: "result", status: "error", error: { type: "FatalCancellationError" } });
    expect(replay(geminiDriver, { stdout, exit: KILLED }).report.outcome).toBe("crashed");
    expect(replay(geminiDriver, { stdout, exit: { code: 130 } }).report.outcome).toBe("cancelled");
  });

  test("leaves no conversation after an interruption, which makes it forget the turn", () => {
    const stdout = lines(
      { type: "init", session_id: "s" },
      { type: "result", status: "error", error: { type: "FatalCancellationError" } },
    );
    const { report } = replay(geminiDriver, { stdout, exit: { code: 143 }, request: { conversation: { id: "s" } } });
    expect(report.conversation).toBeUndefined();
  });

  test("says so when it runs without the MCP tools that it was given", () => {
    const request = { mcpServers: { rig: { command: "rig", args: [] } } };
    const { events } = replay(geminiDriver, { ...recording("gemini", "shell"), request });
    expect(events[0]).toEqual({ type: "notice", text: expect.stringContaining("without the extra MCP tools") });
  });
});
