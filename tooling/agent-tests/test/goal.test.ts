import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { type ModelReply, type ModelScript, until } from "@dogged/testkit";
import { expect, onTestFinished, test } from "vitest";
import { agentSandbox, type ProgramName, type Sandbox, startDogged, steps } from "../src/index.js";
import { CLAUDE_OVER_ACP, SUBJECTS } from "./subjects.js";

const REPAIRED = "export const add = (a, b) => a + b;\n";
const FILES = {
  "add.mjs": "export const add = (a, b) => a - b;\n",
  "add.test.mjs": [
    'import assert from "node:assert/strict";',
    'import test from "node:test";',
    'import { add } from "./add.mjs";',
    'test("adds two numbers", () => assert.equal(add(2, 3), 5));',
  ].join("\n"),
  ".dogged/config.yaml": [
    "agents:",
    '  opencode-over-acp: { driver: acp, command: "opencode acp" }',
    "  claude-over-acp: { driver: acp, command: claude-agent-acp }",
  ].join("\n"),
};
const GOAL = ["goal", "make the tests pass", "--check", "node --test", "--id", "fix", "--json"];

/** A project whose test really fails. */
async function brokenProject(name: ProgramName, script: (sandbox: Sandbox) => ModelScript): Promise<Sandbox> {
  const sandbox: Sandbox = await agentSandbox(
    name,
    { script: (request) => script(sandbox)(request), files: FILES },
    onTestFinished,
  );
  onTestFinished(async () => {
    // Ends whatever a failed test has left running.
    await startDogged(sandbox, "cancel", "fix").finished;
  });
  expect(testsExitCode(sandbox)).toBe(1);
  return sandbox;
}

function testsExitCode({ project, env }: Sandbox): number | null {
  return spawnSync("node", ["--test"], { cwd: project, env }).status;
}

function repair({ program, project }: Sandbox): ModelReply {
  return { tool: program.write(join(project, "add.mjs"), REPAIRED) };
}

function claim({ program }: Sandbox): ModelReply {
  const args = { summary: "Made add add.", evidence: "node --test passes." };
  return { tool: { name: program.mcpTool("dogged", "complete_goal"), args } };
}

async function dogged(sandbox: Sandbox, code: number, ...args: string[]) {
  const finished = await startDogged(sandbox, ...args).finished;
  expect(finished.code, finished.stdout + finished.stderr).toBe(code);
  return JSON.parse(finished.stdout);
}

test.each([...SUBJECTS, CLAUDE_OVER_ACP])(
  "$name has a false claim rejected, repairs the code and completes the goal",
  async ({ name, program }) => {
    const sandbox = await brokenProject(program, (sandbox) => {
      const firstTurn = steps(claim(sandbox), { text: "It works, I think." });
      const secondTurn = steps(
        {},
        { tool: sandbox.program.read(join(sandbox.project, "add.mjs")) },
        repair(sandbox),
        claim(sandbox),
        { text: "Repaired." },
      );
      // The second prompt names the failing test, from the output of the rejected claim.
      return (request) =>
        (request.messages.some(({ text }) => /# Goal, turn 2.*adds two numbers/s.test(text)) ? secondTurn : firstTurn)(
          request,
        );
    });

    const result = await dogged(sandbox, 0, ...GOAL, "--agent", name === "acp" ? "opencode-over-acp" : name);

    expect(result).toMatchObject({ id: "fix", kind: "goal", status: "succeeded", turns: 2 });
    expect(readFileSync(join(sandbox.project, "add.mjs"), "utf8")).toBe(REPAIRED);
    expect(testsExitCode(sandbox)).toBe(0);
    // Claude Code's adapter also asks for a title, with no tools.
    const requests = sandbox.model.requests.filter(({ tools }) => name !== CLAUDE_OVER_ACP.name || tools.length > 0);
    expect(requests).toHaveLength(6);
  },
);

test.each(["adopts the live turn", "collects the finished turn"])(
  "after kill -9 of pi's runner, resume %s",
  async (way) => {
    const sandbox = await brokenProject("pi", (sandbox) =>
      steps({ ...repair(sandbox), hold: true }, claim(sandbox), { text: "Repaired." }),
    );
    const { model } = sandbox;
    const runner = startDogged(sandbox, ...GOAL, "--agent", "pi");
    await until(() => model.held === 1);
    runner.process.kill("SIGKILL");
    await runner.finished;

    expect(await dogged(sandbox, 0, "status", "fix", "--json")).toMatchObject({ status: "interrupted" });
    expect(model.held).toBe(1);
    if (way.startsWith("collects")) {
      model.release();
      await until(() => model.requests.length === 3);
    }
    const resumed = dogged(sandbox, 0, "resume", "fix", "--json");
    if (way.startsWith("adopts")) {
      await until(async () => (await dogged(sandbox, 0, "status", "fix", "--json")).status === "running");
      model.release();
    }

    expect(await resumed).toMatchObject({ status: "succeeded", turns: 1 });
    expect(testsExitCode(sandbox)).toBe(0);
    expect(model.requests.map(({ messages }) => messages.filter(({ role }) => role === "tool").length)).toEqual([
      0, 1, 2,
    ]);
  },
);
