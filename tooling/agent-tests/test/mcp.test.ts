import { join } from "node:path";
import type { ModelScript } from "@dogged/testkit";
import { expect, onTestFinished, test } from "vitest";
import { agentSandbox, PROGRAMS, type ProgramName, steps } from "../src/index.js";
import { cancelAtEnd, cli, expectToldOnce, GOAL, lyingWorker, offers, runIn, unpacked } from "./mcp-and-pi.js";

/** The owner starts the goal in its first turn, and lists its runs twice in its second. */
function script(name: ProgramName): ModelScript {
  const call = (tool: string, args = {}) => ({ tool: { name: PROGRAMS[name].mcpTool("dogged", tool), args } });
  const first = steps(call("dogged_goal", GOAL), { text: "Started." });
  const second = steps({}, call("dogged_list"), call("dogged_list"), { text: "Seen." });
  return (request) => {
    if (offers(request, "complete_goal")) return lyingWorker(name)(request);
    return (request.messages.some(({ text }) => text.includes("Any news?")) ? second : first)(request);
  };
}

test("Codex, set up by the packed CLI's init, starts a goal and is told of its end once after a restart", async () => {
  const sandbox = await agentSandbox("codex", { script: script("codex") }, onTestFinished);
  cancelAtEnd(sandbox);
  const binary = join(unpacked("cli"), "dist", "dogged.js");
  await runIn(sandbox, [process.execPath, binary, "init", "--host", "codex", "--global", "--write"]);
  const codex = ["codex", "exec", "--json", "--config", 'mcp_servers.dogged.default_tools_approval_mode="approve"'];

  const [opening = ""] = (await runIn(sandbox, [...codex, "-"], "Start it.")).split("\n");
  const thread = JSON.parse(opening).thread_id;
  expect(await cli(sandbox, "wait", "last")).toMatchObject({
    status: "succeeded",
    labels: { chat: `codex:${thread}` },
  });
  await runIn(sandbox, [...codex, "resume", thread, "-"], "Any news?");

  await expectToldOnce(sandbox, "codex");
});

test("Claude Code, with the packed server, starts a goal and is told of its end once after a restart", async () => {
  const dogged = { command: process.execPath, args: [join(unpacked("mcp"), "dist", "dogged-mcp.js")] };
  const sandbox = await agentSandbox("claude", { script: script("claude"), userServers: { dogged } }, onTestFinished);
  cancelAtEnd(sandbox);
  const claude = ["claude", "--print", "--output-format", "json", "--allowedTools", "mcp__dogged"];

  const session = JSON.parse(await runIn(sandbox, claude, "Start it.")).session_id;
  expect(await cli(sandbox, "wait", "last")).toMatchObject({
    status: "succeeded",
    labels: { chat: `claude:${session}` },
  });
  await runIn(sandbox, [...claude, "--resume", session], "Any news?");

  await expectToldOnce(sandbox, "claude");
});
