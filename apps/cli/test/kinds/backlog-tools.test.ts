import { chatTools, openDogged } from "@dogged/sdk";
import { expect, test } from "vitest";
import { project } from "../harness.js";

const LIST = "- [x] T1 Begin\n- [ ] T2 Name a file\n- [ ] T3 Copy it\n  - needs: T2\n";
const AGENT = `if grep -q "Call it T2"; then touch T2; echo "GOAL: complete"; else echo "GOAL: blocked Which name?"; fi`;

test("a chat sees a backlog's list, answers one task and skips another", async ({ onTestFinished }) => {
  const it = project(onTestFinished, { "tasks.md": LIST });
  it.git("config", "user.name", "Test");
  it.git("config", "user.email", "test@example.com");
  it.git("add", ".");
  it.git("commit", "-m", "Start");
  const dogged = await openDogged({ cwd: it.root, env: it.env });
  const call = async (name: string, args: object = {}) => {
    const tool = chatTools(dogged).find((known) => known.name === `dogged_${name}`);
    const result = await tool?.call(args, { dogged, chat: "a" });
    expect(result?.isError, result?.text).toBeFalsy();
    return result?.text;
  };
  const request = { file: "tasks.md", checks: ['test -f "$DOGGED_TASK"'] };
  expect(await call("backlog", { ...request, dryRun: true })).toMatch(
    /1\. T2 Name a file\n2\. T3 Copy it\n +needs: T2/,
  );
  await call("backlog", { ...request, agentCmd: AGENT });
  await call("wait");
  const parked = await call("status");
  expect(parked).toMatch(/T1 +done +Begin\nT2 +blocked +Name a file\n.*Which name\?\nT3 +pending +Copy it\n +It waits/);
  expect(parked).toMatch(/Task T2 asks, and dogged_send with that task answers: .*Which name\?/);
  expect(parked).toContain("dogged_retry or dogged_skip with its id as `task`");

  await call("skip", { task: "T3" });
  await call("wait");
  await call("send", { task: "T2", text: "Call it T2" });
  const ended = await call("wait");
  expect(ended).toContain("succeeded");
  expect(ended).toContain(`T2  done     ${it.git("rev-parse", "dogged/tasks").slice(0, 10)}  Name a file`);
  expect(ended).toMatch(/T3 +skipped/);
}, 300_000);
