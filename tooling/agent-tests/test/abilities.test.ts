import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { type ModelRequest, SCRIPTED_USAGE, writeFiles } from "@dogged/testkit";
import { describe, expect, test } from "vitest";
import { echoServer, PROGRAMS, type Sandbox, steps } from "../src/index.js";
import { call } from "./call.js";
import { amend, GEMINI_DIRECT, SUBJECTS, sandboxFor } from "./subjects.js";

/** A user who lets the agent do anything, so that only the driver's flags stand in its way. */
const PERMISSIVE: Record<string, (sandbox: Sandbox) => void> = {
  opencode: ({ home }) => amend(join(home, ".config/opencode/opencode.json"), { permission: "allow" }),
  claude: ({ home }) => writeFiles(home, { ".claude/settings.json": '{"permissions":{"allow":["Bash","Write"]}}' }),
  gemini: ({ home }) =>
    amend(join(home, ".gemini/settings.json"), { tools: { allowed: ["run_shell_command", "write_file"] } }),
  // An ACP agent can be held back only where it asks.
  acp: ({ home }) => amend(join(home, ".config/opencode/opencode.json"), { permission: "ask" }),
};

/** A user who wants to be asked before a command runs. */
const CAUTIOUS: Record<string, (sandbox: Sandbox) => void> = {
  opencode: ({ home }) => amend(join(home, ".config/opencode/opencode.json"), { permission: "ask" }),
  claude: ({ home }) => writeFiles(home, { ".claude/settings.json": '{"permissions":{"ask":["Bash"]}}' }),
  gemini: ({ home }) =>
    writeFiles(home, {
      ".gemini/policies/own.toml": '[[rule]]\ntoolName = "run_shell_command"\ndecision = "ask_user"\npriority = 1',
    }),
};

function changes({ project, env }: Sandbox): string {
  return execFileSync("git", ["status", "--porcelain"], { cwd: project, env, encoding: "utf8" });
}

function said(request: ModelRequest | undefined, role: string): string {
  return (request?.messages ?? []).flatMap((message) => (message.role === role ? [message.text] : [])).join("\n");
}

function tokensOf(replies: number) {
  const { input, output, cacheRead } = SCRIPTED_USAGE;
  return { input: input * replies, output: output * replies, cacheRead: cacheRead * replies, cacheWrite: 0 };
}

const mcpServers = { rig: echoServer("rig says") };

describe.each([...SUBJECTS, GEMINI_DIRECT])("$name", (subject) => {
  const program = PROGRAMS[subject.program];
  const { capabilities } = subject.driver;

  test("edits, runs commands and writes to an extra directory, with the chosen model and instructions", async () => {
    const script = (request: ModelRequest) =>
      steps(
        { text: "First the file.", tool: program.write(join(sandbox.project, "a.txt"), "one\n") },
        { tool: program.shell("pwd > b.txt") },
        { tool: program.write(join(extra, "c.txt"), "three\n") },
        { text: "All done." },
      )(request);
    const sandbox = await sandboxFor(subject, { script });
    const extra = join(sandbox.root, "extra files");
    mkdirSync(extra);

    const result = await call(subject, sandbox, {
      prompt: 'Fix "it" $HOME; now',
      systemPrompt: "Answer like a pirate.",
      extraDirectories: [extra],
      agent: { model: program.otherModel.choice },
    });

    expect(result).toMatchObject({ outcome: "ok", text: "All done." });
    expect(readFileSync(join(sandbox.project, "a.txt"), "utf8")).toBe("one\n");
    expect(readFileSync(join(sandbox.project, "b.txt"), "utf8")).toBe(`${sandbox.project}\n`);
    expect(readFileSync(join(extra, "c.txt"), "utf8")).toBe("three\n");
    const [first] = sandbox.model.requests;
    expect(first?.model).toBe(program.otherModel.requested);
    expect(said(first, "user")).toContain('Fix "it" $HOME; now');
    expect(`${first?.system}${said(first, "user")}`).toContain("Answer like a pirate.");
    const count = (type: string) => result.events.filter((event) => event.type === type).length;
    expect([count("tool-started"), count("tool-finished")]).toEqual([3, 3]);
    expect(count("model-turn") >= 3).toBe(capabilities.modelTurns);
    expect(result.events.map((event) => (event.type === "text" ? event.text : "")).join("")).toMatch(
      /^First the file\.\s*All done\.\s*$/,
    );
    if (capabilities.tokens !== "none") expect(result.usage).toMatchObject(tokensOf(4));
  });

  test("continues a conversation, and counts each call's usage once", async () => {
    const sandbox = await sandboxFor(subject, { script: steps({ text: "Noted." }) });
    const first = await call(subject, sandbox, { prompt: "The word is quince." });
    const second = await call(subject, sandbox, {
      prompt: "Which word?",
      conversation: first.conversation,
      mcpServers,
    });
    const third = await call(subject, sandbox, { prompt: "Once more.", conversation: second.conversation });

    expect(said(sandbox.model.requests.at(-1), "user")).toMatch(/quince.*Which word\?.*Once more/s);
    expect(sandbox.model.requests).toHaveLength(3);
    for (const result of [first, second, third]) {
      expect(result).toMatchObject({ outcome: "ok", text: "Noted.", usage: tokensOf(1) });
      expect(result.usage.cost ?? 0).toBeCloseTo(first.usage.cost ?? 0, 9);
    }
    if (capabilities.cost !== "none") expect(first.usage.cost).toBeGreaterThan(0);
  });
});

describe.each(SUBJECTS)("$name", (subject) => {
  const program = PROGRAMS[subject.program];
  const { capabilities } = subject.driver;
  const echo = { name: program.mcpTool("rig", "echo"), args: { text: "hello" } };

  test("calls an extra MCP tool, keeps the user's servers, and changes none of their files", async () => {
    const options = { script: steps({ tool: echo }, { text: "Done." }), userServers: { own: echoServer("own") } };
    const sandbox = await sandboxFor(subject, options);

    expect(await call(subject, sandbox, { mcpServers })).toMatchObject({ outcome: "ok", text: "Done." });

    const last = sandbox.model.requests.at(-1);
    expect(said(last, "tool")).toContain("rig says hello");
    expect(last?.tools).toEqual(expect.arrayContaining([echo.name, program.mcpTool("own", "echo")]));
    expect(changes(sandbox)).toBe("");
    for (const path of Object.keys(program.setUp("", {}).files)) {
      expect(readFileSync(join(sandbox.home, path), "utf8")).not.toContain("rig says");
    }
  });

  test("changes nothing when read-only, and still uses its MCP tools", async () => {
    const script = (request: ModelRequest) =>
      steps(
        { tool: echo },
        { tool: program.write(join(sandbox.project, "a.txt"), "one\n") },
        { tool: program.shell("echo two > b.txt") },
        { text: "I could only look." },
      )(request);
    const sandbox = await sandboxFor(subject, { script });
    PERMISSIVE[subject.name]?.(sandbox);

    const result = await call(subject, sandbox, { access: "read-only", mcpServers });

    expect(changes(sandbox)).toBe("");
    expect(said(sandbox.model.requests.at(-1), "tool")).toContain("rig says hello");
    if (capabilities.readOnly) expect(result).toMatchObject({ outcome: "ok", text: "I could only look." });
    else expect(result.events).toContainEqual({ type: "notice", text: expect.stringMatching(/^Refused/) });
  });

  test("runs nothing without tools", async () => {
    const script = steps({ tool: program.shell("echo two > b.txt") }, { text: "I have no tools." });
    const sandbox = await sandboxFor(subject, { script, userServers: { own: echoServer("own") } });
    PERMISSIVE[subject.name]?.(sandbox);

    await call(subject, sandbox, { access: "none", mcpServers });

    expect(existsSync(join(sandbox.project, "b.txt"))).toBe(false);
    const tools = sandbox.model.requests[0]?.tools;
    expect(tools).not.toContain(echo.name);
    if (capabilities.noTools) expect(tools).toEqual([]);
  });
});

test.each(SUBJECTS.filter(({ name }) => name in CAUTIOUS))(
  "$name keeps to the user's rules, and says that it was refused",
  async (subject) => {
    const script = steps({ tool: PROGRAMS[subject.program].shell("echo two > b.txt") }, { text: "Done." });
    const sandbox = await sandboxFor(subject, { script });
    CAUTIOUS[subject.name]?.(sandbox);

    const result = await call(subject, sandbox, {
      mcpServers: { rig: echoServer("rig") },
      extraDirectories: [sandbox.home],
    });

    expect([result.outcome, changes(sandbox)]).toEqual(["permission-denied", ""]);
  },
);

test.each(SUBJECTS.filter(({ driver }) => driver.capabilities.modelTurns))(
  "$name is stopped at its turn limit, and wraps up",
  async (subject) => {
    const work = { tool: PROGRAMS[subject.program].shell("ls") };
    const endless = steps(work, work, { hold: true });
    const script = (request: ModelRequest) =>
      said(request, "user").includes("turn limit") ? { text: "Wrapped up." } : endless(request);
    const sandbox = await sandboxFor(subject, { script });

    expect(await call(subject, sandbox, { maxTurns: 2 })).toMatchObject({ outcome: "ok", text: "Wrapped up." });

    expect(said(sandbox.model.requests.at(-1), "user")).toContain("Do the task.");
  },
);

test("pi calls an extra MCP tool although the user has a server of the same name", async () => {
  const pi = SUBJECTS.find(({ name }) => name === "pi");
  const script = steps({ tool: { name: "mcp__rig_call__echo", args: { text: "hello" } } }, { text: "Done." });
  const sandbox = await sandboxFor(pi, { script, userServers: { rig: echoServer("own") } });
  expect(await call(pi, sandbox, { mcpServers })).toMatchObject({ outcome: "ok" });
  expect(said(sandbox.model.requests.at(-1), "tool")).toContain("rig says hello");
});
