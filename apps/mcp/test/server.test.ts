import { spawn } from "node:child_process";
import { once } from "node:events";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import { builtInTools, openDogged } from "@dogged/sdk";
import { type OnFinished, until } from "@dogged/testkit";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { LoggingMessageNotificationSchema } from "@modelcontextprotocol/sdk/types.js";
import { describe, expect, test } from "vitest";
import { GOAL, ownerProject } from "../../../packages/sdk/test/owner-project.js";
import { callerOf } from "../src/caller.js";

const BINARY = fileURLToPath(new URL("../dist/dogged-mcp.js", import.meta.url));

async function host(onFinished: OnFinished, files = {}) {
  const project = await ownerProject(openDogged, onFinished, files);
  async function connect(name = "mock", env = {}, flags: string[] = []) {
    const client = new Client({ name, version: "1" });
    const logged: unknown[] = [];
    client.setNotificationHandler(LoggingMessageNotificationSchema, ({ params }) => void logged.push(params.data));
    const server = { command: process.execPath, args: [BINARY, ...flags], cwd: project.cwd };
    await client.connect(new StdioClientTransport({ ...server, env: { ...project.env, ...env } }));
    onFinished(() => client.close());
    async function call(tool: string, args = {}, { threadId = undefined, ...options } = {}) {
      const result = await client.callTool(
        { name: `dogged_${tool}`, arguments: args, _meta: { threadId } },
        undefined,
        options,
      );
      return { ...result, texts: result.content.map(({ text }) => text), data: result._meta?.["dogged/data"] };
    }
    return { client, call, logged };
  }
  /** Writes these requests and leaves without waiting for an answer. */
  async function hitAndRun(lines: unknown[], flags: string[] = []) {
    const child = spawn(process.execPath, [BINARY, ...flags], { cwd: project.cwd, env: project.env });
    const params = { protocolVersion: "2025-06-18", capabilities: {}, clientInfo: { name: "mock", version: "1" } };
    const all = [{ method: "server/discover" }, { method: "initialize", params }, ...lines];
    const encode = (line, id) => (typeof line === "string" ? line : JSON.stringify({ jsonrpc: "2.0", id, ...line }));
    child.stdin.end(`${all.map(encode).join("\n")}\n`);
    const [[code], stdout, stderr] = await Promise.all([once(child, "exit"), text(child.stdout), text(child.stderr)]);
    return {
      code,
      stderr,
      replies: stdout
        .split("\n")
        .filter(Boolean)
        .map((line) => JSON.parse(line)),
    };
  }
  return { ...project, connect, hitAndRun };
}

const toolCall = (name: string, args = {}) => ({
  method: "tools/call",
  params: { name: `dogged_${name}`, arguments: args },
});

describe.concurrent("the MCP server", () => {
  test("starts one run for a client that leaves before it has the id, and asks again", async ({ onTestFinished }) => {
    const { connect, hitAndRun, dogged, started, answer, starts } = await host(onTestFinished);
    const request = { ...GOAL, readOnly: false, requestKey: "k" };
    const [{ call }] = await Promise.all([
      connect("mock", {}, ["--wait", "20ms"]),
      hitAndRun([toolCall("goal", request)]),
    ]);

    const { data } = await call("goal", request);

    expect(data).toMatchObject({ repeated: true, status: "running" });
    expect((await call("wait", { id: data.id })).data.timedOut).toBe(true);
    await started();
    const progress = [];
    const onprogress = (notification) => progress.push(notification) && answer();
    const result = await call("wait", { id: data.id, timeout: "5m" }, { onprogress });
    expect(progress[0]).toMatchObject({ progress: 1, message: expect.stringContaining("running") });
    expect(result.texts).toEqual([expect.stringContaining("All tidy.")]);
    expect(result).not.toHaveProperty("structuredContent");
    expect([(await dogged.list({})).length, starts().length]).toEqual([1, 1]);
  });

  test("tells only the thread that started it, once, though its wait was cancelled", async ({ onTestFinished }) => {
    const { connect, drive, started, answer } = await host(onTestFinished);
    const run = drive("codex:a", "g");
    const [{ call, logged }] = await Promise.all([connect("codex-mcp-client"), started()]);
    await call("list", {}, { threadId: "a" });
    const giveUp = new AbortController();
    const waiting = call("wait", {}, { threadId: "a", signal: giveUp.signal, onprogress: () => giveUp.abort() });
    await expect(waiting).rejects.toThrow();

    expect((await call("status", {}, { threadId: "a" })).data.status).toBe("running");
    answer();
    await run;
    await until(() => logged.length);

    for (const threadId of ["b", undefined])
      expect((await call("list", {}, { threadId })).texts).toEqual(["This chat has no runs."]);
    const results = await Promise.all([1, 2, 3].map(() => call("list", {}, { threadId: "a" })));
    expect(results.flatMap(({ texts }) => texts.slice(1))).toEqual([expect.stringContaining("Dogged: g succeeded")]);
    expect(logged).toHaveLength(1);
    const restarted = await connect("codex-mcp-client");
    expect((await restarted.call("list", {}, { threadId: "a" })).texts).toEqual([
      expect.stringMatching(/^g succeeded/),
    ]);
  });

  test("prints only protocol, whatever a plugin prints or the client sends, and ends a wait on leaving", async ({
    onTestFinished,
  }) => {
    const { hitAndRun, drive, started, home, dogged } = await host(onTestFinished, {
      ".dogged/config.yaml": "plugins: [./loud.mjs]",
      ".dogged/loud.mjs": 'if (!process.env.VITEST) console.log("Hello!"); export default { name: "loud" };',
    });
    const run = drive("mcp:mine", "g");
    await started();

    const lines = ["not json", toolCall("wait"), toolCall("goal", { objective: 7 }), toolCall("nope")];
    const { code, replies, stderr } = await hitAndRun(lines, ["--chat", "mine"]);

    expect([code, stderr]).toEqual([0, expect.stringContaining("Hello!")]);
    expect(replies.sort((a, b) => a.id - b.id)).toMatchObject([
      { error: { code: -32601 } },
      { result: { serverInfo: { name: "dogged" } } },
      { result: { _meta: { "dogged/data": { status: "running", detached: true } } } },
      { result: { isError: true } },
      { error: { code: -32602 } },
    ]);
    const lost = await hitAndRun([toolCall("list")], ["-C", `${home}/missing`]);
    expect(lost.replies.at(-1).result.content[0].text).toContain("missing-directory");
    await dogged.cancel({ id: "g" });
    await run;
  });

  test("offers the chat tools, and none to a worker", async ({ onTestFinished }) => {
    const { connect } = await host(onTestFinished);
    const [chat, worker] = await Promise.all([connect(), connect("mock", { DOGGED_RUN_ID: "g" })]);
    expect((await chat.client.listTools()).tools.map(({ name }) => name)).toEqual(builtInTools.map(({ name }) => name));
    expect((await worker.client.listTools()).tools).toEqual([]);
    await expect(worker.call("approve")).rejects.toThrow("no tool");
  });

  test("takes Claude Code's session from the environment only for Claude Code", () => {
    const connection = { id: "c1", env: { CLAUDE_CODE_SESSION_ID: "s" }, chat: undefined };
    expect(callerOf({ ...connection, client: "claude-code" })).toEqual({ chat: "claude:s", agent: "claude" });
    expect(callerOf({ ...connection, client: "other" })).toEqual({ chat: "mcp:c1", requestScope: "mcp:other" });
  });
});
