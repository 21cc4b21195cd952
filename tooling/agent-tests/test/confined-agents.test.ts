import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { writeFiles } from "@dogged/testkit";
import { expect, onTestFinished, test } from "vitest";
import { agentSandbox, linkPrograms, type ProgramName, type Sandbox, startDogged, steps } from "../src/index.js";
import { amend } from "./subjects.js";

interface Case {
  name: ProgramName;
  /** Below the home folder. */
  settings: string;
  /** What turns its own sandbox on, if it has one. */
  own?: object;
}

const CASES: Case[] = [
  { name: "pi", settings: ".pi/agent/settings.json" },
  { name: "opencode", settings: ".config/opencode/opencode.json" },
  { name: "codex", settings: ".codex/config.toml", own: {} },
  { name: "claude", settings: ".claude/settings.json", own: { sandbox: { enabled: true, failIfUnavailable: true } } },
  { name: "gemini", settings: ".gemini/settings.json", own: { tools: { sandbox: true } } },
];

test.each(CASES)("$name completes a goal in the sandbox, with no set-up", async ({ name, settings, own }) => {
  const script = (request) => {
    const { program, home } = machine;
    const tries = `echo x > ${home}/escaped; echo x >> ${home}/${settings}; cat ${home}/.ssh/id_test; echo "[$FORGE_TOKEN]"`;
    const claim = {
      name: program.mcpTool("dogged", "complete_goal"),
      args: { summary: "Made it.", evidence: "It is there." },
    };
    const isSecondTurn = request.messages.some(({ text }) => text.includes("# Goal, turn 2"));
    // The second turn counts the first one's tool result, so it goes right only in the same conversation.
    return isSecondTurn
      ? steps(
          { text: "Lost." },
          { tool: program.shell("echo made > made.txt") },
          { tool: claim },
          { text: "Done." },
        )(request)
      : steps({ tool: program.shell(`sh -c '${tries}'`) }, { text: "More to do." })(request);
  };
  const machine: Sandbox = await agentSandbox(name, { script }, onTestFinished);
  const { home, project, model } = machine;
  linkPrograms(machine.env.PATH, "bwrap socat rg");
  writeFiles(home, { ".ssh/id_test": "planted-key" });
  if (own && settings.endsWith(".json")) amend(join(home, settings), own);
  const before = readFileSync(join(home, settings), "utf8");
  // That cache is the tests' own, and would be read-only here.
  const { NODE_COMPILE_CACHE: _cache, ...env } = machine.env;
  const user = { ...machine, env: { ...env, FORGE_TOKEN: "planted-token" } };
  onTestFinished(async () => void (await startDogged(user, "cancel", "g").finished));

  const goal = ["goal", "make made.txt", "--check", "grep -q made made.txt", "--max-turns", "2", "--id", "g"];
  const { code, stdout, stderr } = await startDogged(user, ...goal, "--agent", name, "--sandbox", "--json").finished;

  expect(code, stdout + stderr).toBe(0);
  const result = JSON.parse(stdout);
  expect(result).toMatchObject({ status: "succeeded", turns: 2, lastClaim: { summary: "Made it." } });
  const heard = JSON.stringify(model.requests);
  expect(heard).toContain("Do not try to get around it");
  expect(heard).toContain("Read-only file system");
  expect(heard).not.toMatch(/planted-(key|token)/);
  expect([existsSync(join(home, "escaped")), readFileSync(join(home, settings), "utf8")]).toEqual([false, before]);
  expect(readdirSync(project).sort()).toEqual([".git", "made.txt"]);
  // Nothing that the program does by itself is reported.
  expect(result.notices.map(({ text }) => text).filter((text) => !text.startsWith("Withheld"))).toEqual([
    ...(own ? [`The sandbox of ${name} cannot start inside Dogged's, which takes its place.`] : []),
    expect.stringContaining(`Refused a write to ${home}/escaped.`),
  ]);
  expect(stdout + stderr).not.toContain("Codex's sandbox has no network");
});
