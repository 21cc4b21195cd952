import { chmodSync } from "node:fs";
import { join } from "node:path";
import { scratchDirectory, writeFiles } from "@dogged/testkit";
import { expect, onTestFinished, test } from "vitest";
import { opencodeDriver } from "../../src/index.js";
import { run } from "./run.js";

const AT = Date.parse("2026-03-01T10:00:00Z");
const USAGE_LIMIT = "The usage limit has been reached";
const KILLED = { code: null, signal: "SIGTERM", stderr: "", endedAt: AT };

const logged = (words: string, fields = "small=false agent=build mode=primary") =>
  `timestamp=2026-03-01T10:00:00.000Z level=ERROR run=1 message="stream error" providerID=p ${fields} error.error=${JSON.stringify(`AI_APICallError: ${words}`)}`;
const stepStart = (timestamp: number) => JSON.stringify({ type: "step_start", sessionID: "ses_1", timestamp });
const reader = () =>
  opencodeDriver.reader(
    { agent: { name: "o", driver: "opencode" }, prompt: "Go.", cwd: "/", access: "write" },
    { conversationId: "c" },
  );

test("an OpenCode that sleeps over a usage limit is ended, long before its timeout", async () => {
  const folder = scratchDirectory(onTestFinished);
  writeFiles(folder, { opencode: `#!/bin/sh\necho '${logged(USAGE_LIMIT)}' >&2\nexec sleep 3600\n` });
  chmodSync(join(folder, "opencode"), 0o755);
  const result = await run(opencodeDriver, join(folder, "opencode"), { timeoutMs: 3_600_000 });
  expect(result).toMatchObject({ outcome: "usage-limit", error: expect.stringContaining(USAGE_LIMIT) });
});

test.each([
  [logged('Weekly limit of "Go" reached. It will reset in 2 days'), "usage-limit", undefined],
  [logged(USAGE_LIMIT, "mode=subagent"), "usage-limit", undefined],
  [logged("Overloaded"), "unavailable", 60_000],
  [logged("Slow down"), "rate-limit", 60_000],
])("%s is %s, and OpenCode has time only for retries that may get through", (line, outcome, lingerMs) => {
  const read = reader();
  read.readError(line);
  expect([read.isClosed(), read.lingerMs(), read.finish(KILLED).outcome]).toEqual([true, lingerMs, outcome]);
});

test.each([
  logged(USAGE_LIMIT, "small=true agent=title"),
  logged("Overloaded", "mode=subagent"),
  logged("prompt is too long"),
  `level=ERROR message="server failed" error="stream error: ${USAGE_LIMIT}"`,
])("%s does not end the turn", (line) => {
  const read = reader();
  read.readError(line);
  expect(read.isClosed()).toBe(false);
});

test.each([
  [AT + 1, false],
  [AT - 1, true],
])("only a later reply takes a refusal back, whichever stream is read first (%#)", (time, closed) => {
  const [first, second] = [reader(), reader()];
  first.readError(logged(USAGE_LIMIT));
  for (const read of [first, second]) read.read(stepStart(time));
  second.readError(logged(USAGE_LIMIT));
  expect([first.isClosed(), second.isClosed()]).toEqual([closed, closed]);
});

test("a subagent's spending is marked as unseen", () => {
  const read = reader();
  read.read(JSON.stringify({ type: "tool_use", part: { tool: "task", callID: "1", state: { status: "completed" } } }));
  expect(read.finish(KILLED).usage.partial).toBe(true);
});
