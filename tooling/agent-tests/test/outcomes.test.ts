import { randomUUID } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { type ModelReply, SCRIPTED_USAGE, until } from "@dogged/testkit";
import { describe, expect, test } from "vitest";
import { PROGRAMS, steps } from "../src/index.js";
import { type Changes, call } from "./call.js";
import { CLAUDE_OVER_ACP, GEMINI_DIRECT, SUBJECTS, sandboxFor } from "./subjects.js";

// OpenCode's retries cannot be turned off, only shortened.
const SOON = { "retry-after-ms": "1" };

describe.each([...SUBJECTS, GEMINI_DIRECT, CLAUDE_OVER_ACP])("$name", (subject) => {
  const program = PROGRAMS[subject.program];

  async function resultOf(replies: [ModelReply, ...ModelReply[]], more?: Changes) {
    const sandbox = await sandboxFor(subject, { script: steps(...replies) });
    const result = await call(subject, sandbox, more);
    // Only a call that was changed is meant to fail before it reaches the model.
    expect(sandbox.model.requests.length > 0, result.error).toBe(more === undefined);
    return result;
  }

  test("a 429 is a rate limit", async () => {
    // Over ACP, OpenCode passes on the provider's words and not its status.
    const message = subject.name === "acp" ? "Rate limit reached" : "Slow down";
    const result = await resultOf([{ status: 429, message, headers: SOON }]);
    expect(result).toMatchObject({ outcome: "rate-limit", text: "" });
    expect(result.permanent).toBeFalsy();
  });

  test("a 401 is a failure to sign in", async () => {
    expect(await resultOf([{ status: 401, message: "Incorrect API key provided" }])).toMatchObject({ outcome: "auth" });
  });

  test("a 500 means that the provider is unavailable", async () => {
    expect(await resultOf([{ status: 500, headers: SOON }])).toMatchObject({ outcome: "unavailable" });
  });

  test("an empty final message is not replaced by what was said before", async () => {
    const result = await resultOf([{ text: "Let me look.", tool: program.shell("ls") }, { text: "" }]);
    expect(result).toMatchObject({ outcome: "empty-output", text: "" });
  });

  // Over ACP, OpenCode reports a cut answer as a whole one. docs/agents.md states this limit.
  const hidesLengthStop = subject.name === "acp";
  test(hidesLengthStop ? "a length stop is hidden by the program" : "a length stop is an output limit", async () => {
    const result = await resultOf([{ text: "This answer is cu", stop: "length" }]);
    // Claude Code's adapter ends with an error in place of the answer.
    const text = subject === CLAUDE_OVER_ACP ? "" : "This answer is cu";
    expect(result).toMatchObject({ outcome: hidesLengthStop ? "ok" : "output-limit", text });
  });

  test("a kill is a crash that leaves no process, and what follows counts no token twice", async () => {
    let answering = true;
    const held = steps({ tool: program.shell("ls") }, { text: "Half an ans", hold: true });
    const sandbox = await sandboxFor(subject, { script: (asked) => (answering ? { text: "Back." } : held(asked)) });
    const wrapper = join(sandbox.root, "agent");
    writeFileSync(wrapper, `#!/bin/sh\necho $$ > "$0.pid"\nexec ${subject.agent.command ?? subject.program} "$@"\n`, {
      mode: 0o755,
    });

    const first = await call(subject, sandbox);
    answering = false;
    const running = call(subject, sandbox, {
      conversation: first.conversation,
      agent: { command: wrapper },
    });
    await until(() => sandbox.model.held === 1);
    process.kill(Number(readFileSync(`${wrapper}.pid`, "utf8")), "SIGKILL");
    const killed = await running;

    expect(killed).toMatchObject({ outcome: "crashed", text: "" });
    expect(killed.permanent).toBeFalsy();
    // Codex and Gemini CLI run as a launcher and a child, and it is the child that holds the connection.
    await until(() => sandbox.model.held === 0);

    answering = true;
    const next = await call(subject, sandbox, { conversation: killed.conversation });
    expect(next).toMatchObject({ outcome: "ok", text: "Back." });
    expect(next.conversation?.id === first.conversation?.id).toBe(subject !== GEMINI_DIRECT);
    const counted = first.usage.cacheRead + killed.usage.cacheRead + next.usage.cacheRead;
    expect(counted).toBeLessThanOrEqual(sandbox.model.requests.length * SCRIPTED_USAGE.cacheRead);
  });

  test("a conversation that is gone fails for now, and is dropped", async () => {
    const id = subject.program === "opencode" ? "ses_00000000000000000000000000" : randomUUID();
    const result = await resultOf([{ text: "Done." }], { conversation: { id } });
    expect(result.outcome).toBe("crashed");
    expect(result.permanent).toBeFalsy();
    expect(result.conversation).toBeUndefined();
  });

  // Claude Code's adapter refuses no argument.
  if (subject === CLAUDE_OVER_ACP) return;
  test("an argument that the program refuses is a permanent failure", async () => {
    const result = await resultOf([{ text: "Done." }], { agent: { args: ["--bogus"] } });
    expect(result).toMatchObject({ outcome: "crashed", permanent: true });
  });
});
