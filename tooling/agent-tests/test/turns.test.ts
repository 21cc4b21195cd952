import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { totalTokens } from "@dogged/core";
import type { ModelScript } from "@dogged/testkit";
import { expect, onTestFinished, test } from "vitest";
import { agentSandbox, echoServer, PROGRAMS, type Sandbox, startDogged, steps } from "../src/index.js";
import { call } from "./call.js";
import { amend, SUBJECTS, type Subject } from "./subjects.js";

const { shell, read } = PROGRAMS.claude;
const subject = (name: string) => SUBJECTS.find((each) => each.name === name) as Subject;

async function goal(sandbox: Sandbox, ...flags: string[]) {
  onTestFinished(async () => void (await startDogged(sandbox, "cancel", "g").finished));
  const args = ["goal", "serve", "--check", "test -f done", "--id", "g", "--agent", "claude", "--json", ...flags];
  return JSON.parse((await startDogged(sandbox, ...args).finished).stdout);
}

test.each([
  ["by default", {}],
  ["when the user allows background tasks", { CLAUDE_CODE_DISABLE_BACKGROUND_TASKS: "0" }],
])("a background server does not hold Claude Code's turn %s", async (_, env) => {
  const server = `node -e 'require("http").createServer().listen(0, "127.0.0.1")'`;
  const script = steps(
    { tool: { name: "Bash", args: { command: server, run_in_background: true } } },
    { tool: shell(`${server} & touch done`) },
    { tool: { name: "ScheduleWakeup", args: { delaySeconds: 3000, reason: "Look again", prompt: "Look again" } } },
    { text: "GOAL: complete" },
  );
  const sandbox = await agentSandbox("claude", { script }, onTestFinished);
  // A turn that is held would outlast the test.
  const result = await goal({ ...sandbox, env: { ...sandbox.env, ...env } }, "--turn-timeout", "1h");
  expect(result).toMatchObject({ status: "succeeded", calls: 1 });
  expect(result.usage.estimated).toBeUndefined();
});

test("a cost cap stops a goal whose turns time out", async () => {
  let replies = 0;
  const script: ModelScript = () => ({ tool: shell(`echo ${++replies} >> work; tail -f /dev/null`) });
  const sandbox = await agentSandbox("claude", { script }, onTestFinished);
  // A reply costs $0.000262, so the third passes the cap.
  const result = await goal(sandbox, "--turn-timeout", "20s", "--max-cost", "0.0006", "--max-failures", "2");
  expect(result).toMatchObject({
    status: "budget-limited",
    reason: "max-cost",
    failures: 0,
    usage: { estimated: true },
  });
  expect(sandbox.model.requests).toHaveLength(3);
  expect((await startDogged(sandbox, "status", "g").finished).stdout).toContain("(estimated)");
});

test.each([
  ["are allowed in a call that writes", "write", undefined, [true, true]],
  [
    "stay denied by the user's settings",
    "write",
    { deny: ["Read(//**/outside.txt)"], ask: ["mcp__mine"] },
    [false, false],
  ],
  ["are not allowed in a read-only call", "read-only", undefined, [false, false]],
] as const)(
  "Claude Code's reading outside the project and the user's MCP tools %s",
  async (_, access, permissions, ok) => {
    const script: ModelScript = (request) =>
      steps(
        { tool: read(outside) },
        { tool: { name: "mcp__mine__echo", args: { text: "a" } } },
        { text: "Done." },
      )(request);
    const sandbox = await agentSandbox("claude", { script, userServers: { mine: echoServer("mine") } }, onTestFinished);
    const outside: string = join(sandbox.root, "outside.txt");
    writeFileSync(outside, "text");
    if (permissions) amend(join(sandbox.home, ".claude/settings.json"), { permissions });
    const { events } = await call(subject("claude"), sandbox, { access });
    expect(events.flatMap((event) => (event.type === "tool-finished" ? [event.ok] : []))).toEqual(ok);
  },
);

test("Claude Code is offered no wake-up call, and no tool that the user's arguments take away", async () => {
  const sandbox = await agentSandbox("claude", { script: steps({ text: "Done." }) }, onTestFinished);
  await call(subject("claude"), sandbox, { agent: { args: ["--disallowedTools", "Write"] } });
  const offered = sandbox.model.requests.flatMap(({ tools }) => tools);
  expect(["Bash", "Write", "ScheduleWakeup"].filter((tool) => offered.includes(tool))).toEqual(["Bash"]);
});

test("the tokens of Codex's subagents are counted", async () => {
  const script: ModelScript = (request) => {
    if (request.messages.some(({ role, text }) => role === "user" && text.includes("SUBTASK")))
      return { text: "Did it." };
    const name = request.tools.find((tool) => tool.endsWith("spawn_agent")) ?? "";
    const wait = PROGRAMS.codex.shell("sleep 5");
    return steps({ tool: { name, args: { message: "SUBTASK" } } }, { tool: wait }, { text: "Done." })(request);
  };
  const sandbox = await agentSandbox("codex", { script }, onTestFinished);
  const { usage } = await call(subject("codex"), sandbox);
  expect([sandbox.model.requests.length, totalTokens(usage), usage.partial]).toEqual([4, 440, undefined]);
});
