import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { type ModelRequest, type ModelScript, until } from "@dogged/testkit";
import { describe, expect, onTestFinished, test } from "vitest";
import { agentSandbox, PROGRAMS, type ProgramName, type Sandbox, startDogged, steps } from "../src/index.js";
import { call } from "./call.js";
import { SUBJECTS } from "./subjects.js";

const { opencode, codex } = PROGRAMS;
const CLAIM = { text: "Wrote it.\nGOAL: complete" };
const LIMIT = { status: 429, message: "The usage limit has been reached", headers: { "retry-after": "86400" } };
const GOAL = ["goal", "Write done.txt", "--check", "test -f done.txt", "--id", "g"];
const subject = (wanted: string) => SUBJECTS.find(({ name }) => name === wanted);
const says = ({ messages }: ModelRequest, words: string) => messages.some(({ text }) => text.includes(words));

async function project(name: ProgramName, script: ModelScript, files: Record<string, string> = {}) {
  const sandbox = await agentSandbox(name, { script, files: { "README.md": "A project\n", ...files } }, onTestFinished);
  onTestFinished(async () => {
    await startDogged(sandbox, "cancel", "g").finished;
  });
  return sandbox;
}

const status = async (sandbox: Sandbox) =>
  JSON.parse((await startDogged(sandbox, "status", "g", "--json").finished).stdout);

/** What a goal that succeeds has printed. */
async function succeed(sandbox: Sandbox, ...args: string[]): Promise<string> {
  const { code, stdout, stderr } = await startDogged(sandbox, ...GOAL, ...args).finished;
  expect(code, stdout + stderr).toBe(0);
  return stdout + stderr;
}

describe("OpenCode", () => {
  const write = { tool: opencode.write("done.txt", "done\n") };

  test("goes on after a denied read", async () => {
    const script: ModelScript = (request) =>
      steps({ tool: opencode.read(".env") }, { tool: opencode.read(outside) }, write, CLAIM)(request);
    const sandbox = await project("opencode", script, { ".env": "COLOUR=never-shown\n" });
    const outside = join(sandbox.home, ".gitconfig");
    await succeed(sandbox, "--agent", "opencode");
    expect(await status(sandbox)).toMatchObject({ turns: 1, calls: 1 });
    const results = sandbox.model.requests.at(-1)?.messages.filter(({ role }) => role === "tool") ?? [];
    expect(results.map(({ text }) => text.includes("rejected permission"))).toEqual([true, true, false]);
  });

  test("falls back at once on a usage limit that it would sleep through", async () => {
    const script: ModelScript = (request) => (request.model === "m1" ? LIMIT : steps(write, CLAIM)(request));
    const sandbox = await project("opencode", script, { ".dogged/config.yaml": "fallbacks: [{ model: scripted/m2 }]" });
    expect(await succeed(sandbox, "--agent", "opencode")).toContain("The usage limit has been reached");
    expect(sandbox.model.requests.map(({ model }) => model)).toEqual(["m1", "m2", "m2"]);
  });

  test("waits for a usage limit where there is no fallback", async () => {
    const sandbox = await project("opencode", () => LIMIT);
    await startDogged(sandbox, ...GOAL, "--agent", "opencode", "--detach").finished;
    await until(async () => (await status(sandbox)).status === "waiting");
    expect(await status(sandbox)).toMatchObject({ calls: 1, failures: 0 });
  });

  test("marks what a subagent spends as unseen", async () => {
    const task = { name: "task", args: { description: "Look", prompt: "Look around", subagent_type: "general" } };
    const main = steps({ tool: task }, { text: "Done." });
    const sandbox = await project("opencode", (asked) =>
      says(asked, "Do the task") ? main(asked) : { text: "Seen." },
    );
    expect(await call(subject("opencode"), sandbox)).toMatchObject({ outcome: "ok", usage: { partial: true } });
    expect(sandbox.model.requests).toHaveLength(3);
  });
});

test("Codex has the sandbox that its user chose, also in a conversation that began with another", async () => {
  const listen = `node -e 'const s = require("net").createServer().listen(0, "127.0.0.1", () => s.close())'`;
  const tool = codex.shell(`touch ../home/outside; ${listen} && touch listened; touch inside`);
  const script: ModelScript = ({ messages }) => (messages.at(-1)?.role === "tool" ? { text: "Done." } : { tool });
  const sandbox = await project("codex", script);
  const config = join(sandbox.home, ".codex", "config.toml");
  const usual = readFileSync(config, "utf8");
  const names = ["inside", "listened", "../home/outside"];
  let conversation: { id: string } | undefined;
  async function madeWith(settings: string, access: "write" | "read-only" = "write") {
    writeFileSync(config, settings);
    const result = await call(subject("codex"), sandbox, {
      access,
      conversation,
      extraDirectories: [sandbox.env.TMPDIR],
    });
    expect(result.outcome, result.error).toBe("ok");
    conversation = result.conversation;
    return names.filter((name) => existsSync(join(sandbox.project, name)));
  }
  const open = `sandbox_mode = "danger-full-access"\n${usual}`;

  expect(await madeWith(open, "read-only")).toEqual([]);
  expect(await madeWith(`sandbox_mode = "read-only"\n${usual}`)).toEqual([]);
  expect(await madeWith(usual)).toEqual(["inside"]);
  expect(await madeWith(usual.replace("{ exclude_slash", "{ network_access = true, exclude_slash"))).toHaveLength(2);
  expect(await madeWith(open)).toEqual(names);
});

test.each([
  ["claude", "compacted by the agent"],
  ["codex", "compacted by the agent"],
  ["pi", "compacted by the agent"],
  ["opencode", "summarised"],
  ["gemini", "summarised"],
] as const)("with --compact-every, the next turn of %s has a summary in place of the last", async (name, how) => {
  // Long enough for pi, which leaves the latest 20,000 tokens as they are. Gemini CLI stops a text that repeats.
  const long = `OPENING ${Array.from({ length: 20_000 }, (_, at) => `word${at}`).join(" ")}`;
  const script: ModelScript = (request) => {
    const last = request.messages.findLast(({ role }) => role === "user")?.text ?? "";
    if (says(request, "# Goal, turn 3")) {
      writeFileSync(join(sandbox.project, "done.txt"), "done\n");
      return CLAIM;
    }
    if (request.tools.length === 0 || !last.includes("# Goal, turn") || /summar/i.test(last))
      return { text: "THE-GIST" };
    return { text: last.includes("turn 1") ? long : long.replace("OPENING", "LATER") };
  };
  const sandbox = await project(name, script);
  expect(await succeed(sandbox, "--agent", name, "--compact-every", "2")).toContain(`conversation ${how}`);
  const { requests } = sandbox.model;
  expect(["THE-GIST", "OPENING"].filter((words) => says(requests.at(-1), words))).toEqual(["THE-GIST"]);
  expect(await status(sandbox)).toMatchObject({ turns: 3, calls: 4, tokens: requests.length * 110 });
});
