import { join } from "node:path";
import { loadRun } from "@dogged/core";
import { scratchDirectory, writeFiles } from "@dogged/testkit";
import { expect, onTestFinished, test } from "vitest";
import { openDogged } from "../src/index.js";

async function withRole(settings: string, config = "") {
  const [cwd, home] = [scratchDirectory(onTestFinished), scratchDirectory(onTestFinished)];
  writeFiles(cwd, { ".dogged/roles/a.md": `---\n${settings}\n---\nWork.`, ".dogged/config.yaml": config });
  return openDogged({ cwd, env: { PATH: process.env.PATH, HOME: home, DOGGED_HOME: join(home, "state") } });
}

test("an agent that cannot be kept from a denied MCP server is not started", async () => {
  const dogged = await withRole("disallowedTools: mcp__db");
  await expect(dogged.goal({ objective: "work", checks: ["true"], role: "a", agentCmd: "true" })).rejects.toMatchObject(
    {
      code: "unsupported-by-agent",
      message: expect.stringContaining("cannot be kept from mcp__db"),
    },
  );
});

test("a fallback has the role's limits too, and the run names the lesser ones that it does not keep", async () => {
  const dogged = await withRole("tools: Read, WebSearch", "fallbacks: [{ agent: codex }]");
  const { agent, fallbacks, warnings } = await dogged.runtime.host.profile({ agent: "claude", role: "a" });
  expect([agent, ...fallbacks].map(({ toolLimits }) => toolLimits?.denied)).toEqual([["WebFetch"], ["WebFetch"]]);
  expect(warnings.filter((text) => text.includes("do not hold"))).toEqual([
    expect.stringMatching(/a\.md: its limits on WebFetch\W+(and )?MCP servers do not hold with codex/),
  ]);
});

test("a follow-up has the limits of the role that did the work", async () => {
  const dogged = await withRole("disallowedTools: WebFetch");
  const agentCmd = 'echo more >> work.txt; echo "GOAL: complete"';
  await dogged.goal({ id: "r", objective: "work", checks: ["test -s work.txt"], role: "a", agentCmd });
  await dogged.revise({ run: "r", text: "More", id: "f" });
  const { input } = await loadRun(dogged.runtime.host, "f");
  expect(input.profile.agent.toolLimits.denied).toEqual(["WebFetch"]);
});
