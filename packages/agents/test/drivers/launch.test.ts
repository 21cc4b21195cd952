import { readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import type { AgentDriver, AgentRequest } from "@dogged/core";
import { scratchDirectory, writeFiles } from "@dogged/testkit";
import { describe, expect, onTestFinished, test } from "vitest";
import {
  acpDriver,
  claudeDriver,
  codexDriver,
  commandDriver,
  geminiDriver,
  opencodeDriver,
  piDriver,
} from "../../src/index.js";

const mcpServers = { rig: { command: "node", args: ['a "b".js'] } };

function launch(driver: AgentDriver, changes: Partial<AgentRequest> & { args?: string[] }, env = {}, files = {}) {
  const root = scratchDirectory(onTestFinished);
  writeFiles(root, files);
  const agent = { name: driver.name, driver: driver.name, args: changes.args };
  const request = { agent, prompt: "Go.", cwd: join(root, "project"), access: "write", ...changes } as const;
  return driver.launch(request, { directory: root, env: { HOME: root, ...env }, conversationId: "c" });
}

describe("the user's arguments", () => {
  test.each([
    [codexDriver, ["--sandbox", "danger-full-access"], "workspace-write"],
    [codexDriver, ["--dangerously-bypass-approvals-and-sandbox"], "workspace-write"],
    [geminiDriver, ["--approval-mode=auto_edit"], "yolo"],
  ])("replace the default of a call that writes (%#)", async (driver, args, usual) => {
    expect((await launch(driver, {})).args).toContain(usual);
    const given = (await launch(driver, { args })).args;
    expect(given).toEqual(expect.arrayContaining(args));
    expect(given).not.toContain(usual);
  });

  test.each([
    [codexDriver, ["-s", "danger-full-access", "--yolo"]],
    [geminiDriver, ["--yolo", "--approval-mode=auto_edit"]],
    [opencodeDriver, ["--agent=build"]],
  ])("do not widen a read-only call (%#)", async (driver, args) => {
    const given = (await launch(driver, { access: "read-only", args: [...args, "--kept"] })).args;
    expect(given.filter((argument) => [...args, "--kept"].includes(argument))).toEqual(["--kept"]);
  });

  test("come before the flags that restrict Claude Code, since the last one wins", async () => {
    const { args } = await launch(claudeDriver, { access: "read-only", args: ["--permission-mode", "auto"] });
    expect(args[args.lastIndexOf("--permission-mode") + 1]).toBe("dontAsk");
  });
});

describe("OpenCode's inline config", () => {
  test("is added to, comments and all", async () => {
    const own = '{ // mine\n "model": "a/b", "instructions": ["x.md"], "mcp": {"own": {}}, "permission": "ask", }';
    const changes = { mcpServers, systemPrompt: "Be brief.", extraDirectories: ["/notes"] };
    const { env } = await launch(opencodeDriver, changes, { OPENCODE_CONFIG_CONTENT: own });
    const config = JSON.parse(env?.OPENCODE_CONFIG_CONTENT ?? "");
    expect(config).toMatchObject({ model: "a/b", mcp: { own: {}, rig: { command: ["node", 'a "b".js'] } } });
    expect(config.permission).toEqual({ "*": "ask", "external_directory*": { "/notes/*": "allow" } });
    expect([config.instructions[0], readFileSync(config.instructions[1], "utf8")]).toEqual(["x.md", "Be brief."]);
  });

  test("is refused up front when it is not JSON", async () => {
    const problem = await opencodeDriver.unavailable({ name: "o", driver: "o" }, { OPENCODE_CONFIG_CONTENT: "{" }, "/");
    expect(problem?.message).toContain("OPENCODE_CONFIG_CONTENT");
  });
});

test.each([
  [".pi/agent/mcp.json", {}],
  ["project/.pi/mcp.json", {}],
  ["moved/mcp.json", { PI_CODING_AGENT_DIR: "~/moved" }],
])("a server of the user's in %s neither hides pi's extra one nor gets its rights", async (path, env) => {
  const files = { [path]: JSON.stringify({ mcpServers: { rig: {}, "rig-call": {} } }) };
  const { args } = await launch(piDriver, { mcpServers, access: "read-only" }, env, files);
  expect(args).toContain("read,grep,find,ls,mcp__rig_call_call__*");
  expect(readFileSync(args[args.indexOf("--extension") + 1], "utf8")).toContain('"rig_call_call"');
});

describe("Gemini CLI", () => {
  const signedIn = {
    ".gemini/settings.json": '\uFEFF{"security": {"auth": {"selectedType": "oauth-personal"}}} // me',
  };

  test("is started over ACP", async () => {
    const { stdin } = await launch(geminiDriver, { mcpServers }, {}, signedIn);
    expect(JSON.parse(stdin)).toMatchObject({ program: "gemini", servers: [{ name: "rig" }], grant: "none" });
  });

  test.each([
    ["no way to sign in is set", {}, {}, []],
    ["a variable turns its sandbox on", { GEMINI_SANDBOX: "docker" }, signedIn, []],
    ["a flag turns its sandbox on", {}, signedIn, ["-s"]],
    [
      "the project turns its sandbox on",
      {},
      { ...signedIn, "project/.gemini/settings.json": '{"tools":{"sandbox":true}}' },
      [],
    ],
  ])("is started directly when %s", async (_, env, files, args) => {
    expect((await launch(geminiDriver, { mcpServers, args }, env, files)).program).toBe("gemini");
  });

  const signIn = (auth: object) => JSON.stringify({ security: { auth } });
  const byKey = { ".gemini/settings.json": signIn({ selectedType: "gemini-api-key" }) };
  const KEY = { GEMINI_API_KEY: "k" };
  test.each([
    ["its settings name a key", true, {}, byKey, []],
    ["the environment has a key", true, KEY, {}, []],
    ["a .env file has a key", true, {}, { ".gemini/.env": "\uFEFFGEMINI_API_KEY=k\r\n" }, []],
    [".env is a folder", true, KEY, { "project/.env/pyvenv.cfg": "" }, []],
    ["nothing says how it signs in", false, {}, {}, []],
    ["it signs in with Google, though it has a key", false, KEY, signedIn, []],
    ["a .env file chooses Google", false, KEY, { "project/.env": "GOOGLE_GENAI_USE_GCA=true" }, []],
    ["Google is enforced", false, KEY, { ".gemini/settings.json": signIn({ enforcedType: "oauth-personal" }) }, []],
    ["a flag turns its sandbox on", false, {}, byKey, ["-s"]],
    ["a .env file turns its sandbox on", false, KEY, { "project/.gemini/.env": "GEMINI_SANDBOX=docker" }, []],
    ["the user records them already", false, {}, byKey, ["--record-responses=mine"]],
  ])("records its replies when %s: %s", async (_, records, env, files, args) => {
    expect(JSON.stringify(await launch(geminiDriver, { args }, env, files)).includes("replies.jsonl")).toBe(records);
  });
});

test("a .env that links to itself does not keep Gemini CLI from starting", async () => {
  const cwd = scratchDirectory(onTestFinished);
  symlinkSync(".env", join(cwd, ".env"));
  expect((await launch(geminiDriver, { cwd })).program).toBe("gemini");
});

describe("unavailable", () => {
  const problem = (driver: AgentDriver, command?: string, files = {}) => {
    const cwd = scratchDirectory(onTestFinished);
    writeFiles(cwd, files);
    return driver.unavailable({ name: "mine", driver: driver.name, command }, { PATH: cwd }, cwd);
  };

  test("gives the command that installs a missing agent", async () => {
    expect((await problem(piDriver))?.hint).toBe("npm install --global @earendil-works/pi-coding-agent");
  });

  test.each([{ pi: "not executable" }, { "pi/file": "" }])(
    "takes only an executable file for a program",
    async (files) => {
      expect(await problem(piDriver, undefined, files)).toBeDefined();
    },
  );

  test.each([undefined, " ", "no-such-agent --fast"])("refuses the shell command %j", async (command) => {
    for (const driver of [commandDriver, acpDriver]) expect(await problem(driver, command)).toBeDefined();
  });

  test.each(["echo hi", "if true; then echo; fi", "A=1 later", "f () { :; }; f", '"$AGENT" run', "(cd x; y)"])(
    "leaves %j to the shell",
    async (command) => expect(await problem(commandDriver, command)).toBeUndefined(),
  );
});

describe("Claude Code's permissions", () => {
  const servers = (name: string) => ({ mcpServers: { [name]: {} } });
  const files = {
    ".claude.json": JSON.stringify({ ...servers("my.own"), projects: { "/repo": servers("local") } }),
    "project/.mcp.json": JSON.stringify(servers("shared")),
  };
  async function allowed(changes: Parameters<typeof launch>[1]) {
    const { args } = await launch(claudeDriver, changes, {}, files);
    return args.includes("--allowedTools") ? args[args.indexOf("--allowedTools") + 1] : undefined;
  }

  test("let a call that writes use the web, any file and the user's servers", async () => {
    expect(await allowed({ args: ["--mcp-config", JSON.stringify(servers("given")), "--debug"] })).toBe(
      "Bash,Read,WebFetch,WebSearch,mcp__my_own,mcp__local,mcp__shared,mcp__given",
    );
  });

  test("are no wider where the user has chosen them, or the call may not write", async () => {
    const calls = [{ args: ["--permission-mode=dontAsk"] }, { access: "read-only" }, { access: "none" }] as const;
    const given = calls.map((call) => allowed({ ...call, args: "args" in call ? [...call.args] : [] }));
    expect(await Promise.all(given)).toEqual(["Bash", undefined, undefined]);
  });
});

describe("a role's limits", () => {
  const limited = (driver: AgentDriver, limits: object, args = []) => ({
    agent: { name: driver.name, driver: driver.name, args, toolLimits: { denied: [], required: [], ...limits } },
    mcpServers,
  });

  test("reach Claude Code under its own names, with the servers that a list leaves out", async () => {
    const files = { ".claude.json": '{ "mcpServers": { "git": {}, "github": {} } }' };
    const limits = { denied: ["db_*", "webfetch"], mcpTools: ["mcp__github__get_issue"] };
    const { args } = await launch(claudeDriver, limited(claudeDriver, limits), {}, files);
    expect(args.slice(-2)).toEqual(["--disallowedTools", "mcp__db,WebFetch,mcp__git"]);
    expect(args[args.indexOf("--allowedTools") + 1]).toMatch(/WebSearch,mcp__github__get_issue$/);
    const others = ["external_directory", "db_query", "mcp__db__*"];
    expect(others.map((tool) => claudeDriver.canDeny(tool))).toEqual([false, false, true]);
  });

  test("reach OpenCode's subagents, and the agent that the user chose", async () => {
    const request = limited(opencodeDriver, { denied: ["mcp__db", "external_directory"] }, ["--agent=own"]);
    const config = JSON.parse((await launch(opencodeDriver, request)).env.OPENCODE_CONFIG_CONTENT);
    const rules = { "db_***": "deny", "external_directory**": "deny" };
    expect(config).toMatchObject({ permission: rules, agent: { own: { permission: rules } } });
  });
});
