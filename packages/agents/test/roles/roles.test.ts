import { readFileSync } from "node:fs";
import { scratchDirectory, writeFiles } from "@dogged/testkit";
import { describe, expect, it, onTestFinished } from "vitest";
import { loadRoles, roleNamed, roleSchema, systemPromptFor } from "../../src/index.js";

function rolesWith(files = {}) {
  const root = scratchDirectory(onTestFinished);
  writeFiles(`${root}/.dogged/roles`, files);
  return loadRoles(root);
}
const DBA =
  "---\ndescription: Données\naccess: none\nagent: pi\nskills: sql, style\nmaxTurns: 5\n---\nCheck.\n\n---\nMore.\n";

describe("loadRoles", () => {
  it("has seven built-in roles, of which those that only look cannot write", async () => {
    const roles = [...(await rolesWith()).values()];
    const named = (access) => roles.filter((role) => role.access === access).map((role) => role.name);
    expect(named("read-only")).toEqual(["explorer", "planner", "reviewer", "security-reviewer"]);
    expect(named("write")).toEqual(["implementer", "tester", "writer"]);
    expect(roleSchema.array().parse(JSON.parse(JSON.stringify(roles)))).toEqual(roles);
  });

  it("adds a role from a file, and passes over other files", async () => {
    const roles = await rolesWith({ "DBA.md": DBA, "README.md": "", "._DBA.md": "\0", "notes.txt": "" });
    expect(roles.size).toBe(8);
    expect(roles.get("dba")).toEqual({
      name: "dba",
      description: "Données",
      access: "none",
      agent: "pi",
      skills: ["sql", "style"],
      maxTurns: 5,
      prompt: "Check.\n\n---\nMore.",
      file: ".dogged/roles/DBA.md",
      hash: expect.stringMatching(/^[0-9a-f]{64}$/),
    });
  });

  it("keeps what an override leaves out", async () => {
    const builtIn = await rolesWith();
    const roles = await rolesWith({ "reviewer.md": "Be brief.", "planner.md": "---\nmodel: big\n---" });
    expect(roles.get("reviewer")).toMatchObject({ access: "read-only", prompt: "Be brief." });
    expect(roles.get("planner")).toMatchObject({ model: "big", prompt: builtIn.get("planner").prompt });
  });

  it("changes the hash with the behaviour, and not with how the file was saved", async () => {
    const hashOf = async (content) => (await rolesWith({ "dba.md": content })).get("dba").hash;
    const windows = `\ufeff${DBA.replaceAll("\n", "\r\n")}`;
    const same = [DBA, windows, Buffer.from(windows, "utf16le"), `\n${DBA.replaceAll("---\nd", "--- \nd")}`];
    expect(new Set(await Promise.all(same.map(hashOf))).size).toBe(1);
    const different = [DBA, DBA.replace("none", "write"), DBA.replace("5", "6"), `${DBA}!`];
    expect(new Set(await Promise.all(different.map(hashOf))).size).toBe(4);
  });

  it.each([
    ["---\nacess: none\n---\nx", /unknown key "acess"/, /"access"/],
    ["---\naccess: readonly\n---\nx", /"access" must be write, read-only or none, not 'readonly'/, /read-only/],
    ["---\nmaxTurns: 0\n---\nx", /"maxTurns" must be a whole number/, /maxTurns: 30/],
    ["---\nskills: &a [*a]\n---\nx", /"skills" must be a list/, /skills: \[/],
    ["---\nagent: pi\nmodel: a: b\n---\nx", /not valid YAML.*line 3/, /quote/],
    ["---\n- a\n---\nx", /not a list of settings/, /key: value/],
    ["---\naccess: none\nx", /not closed/, /---/],
    ["---\ntool: Read\n---\nx", /unknown key "tool"/, /"tools"/],
    ["---\ndescription: a: b\nacess: none\n---\nx", /unknown key "acess"/, /"access"/],
    ["---\npermission: { edit: never }\n---\nx", /"permission" must be allow, ask or deny/, /edit: deny/],
    ["---\ndisable: true\n---\nx", /is disabled/, /Remove/],
    ["# Title\n\n---\naccess: read-only\n---\nx", /"access" on line 4 .*does not begin with `---`/, /very top/],
    ["<!-- licence -->\n---\nname: a\nTools: Read\n---\nx", /"Tools" on line 4/, /very top/],
    ["Here it is:\n\n```markdown\n---\nname: a\n\ntools: Read\n---\nx\n```", /"tools" on line 7/, /very top/],
    ["\u200b---\npermission:\n  edit: deny\n---\nx", /"permission" on line 2/, /very top/],
    ['+++\naccess = "none"\n+++\nx', /"access" on line 2/, /very top/],
    ["```yaml\ndisallowedTools: Write\n```\nx", /"disallowedTools" on line 2/, /very top/],
    ["Access: read-only\n\nx", /"Access" on line 1/, /very top/],
    ["---\nname: a\n---\n\n---\ntools: Read\n---\nx", /"tools" on line 6 .*below its front matter/, /very top/],
    ["---\nsettings:\n  access: none\n---\nx", /"settings" has no effect/, /access: read-only/],
    ["---\nmode: read-only\n---\nx", /"mode" has no effect/, /access: read-only/],
    ["", /no instructions/, /Describe/],
  ])("names the file and the fault in %j", async (content, message, hint) => {
    const roles = await rolesWith({ "bad.md": content });
    const error = roles.problems.get("bad");
    expect(() => roleNamed(roles, "bad")).toThrow(error);
    expect(roleNamed(roles, "tester").name).toBe("tester");
    expect(error).toMatchObject({ code: "invalid-role", hint: expect.stringMatching(hint) });
    expect(error.message).toMatch(/^\.dogged\/roles\/bad\.md: /);
    expect(error.message).toMatch(message);
  });

  it.each([
    "Work.\n\n---\n\nTools: prefer grep.\n\n---\nMore.",
    "Write workflows.\n\n```yaml\npermissions:\n  contents: read\n```",
    "---\nname: a\n---\nWrite roles.\n\n````\n```\n---\ntools: Read\n---\n```\n````",
    "---\naccess: write\n---\ntools: whichever you like",
  ])("takes sentences and examples for no settings: %j", async (content) => {
    expect(roleNamed(await rolesWith({ "a.md": content }), "a").access).toBe("write");
  });

  it("loads the example in the documentation", async () => {
    const page = readFileSync(new URL("../../../../docs/roles.md", import.meta.url), "utf8");
    const roles = await rolesWith({ "migrations.md": /```markdown\n(.*?)```/s.exec(page)[1] });
    expect(roles.get("migrations")).toMatchObject({ access: "read-only", skills: ["postgres"] });
  });
});

describe("a file written for another program", () => {
  const roleOf = async (settings) => roleNamed(await rolesWith({ "a.md": `---\n${settings}\n---\nWork.` }), "a");

  it.each([
    ["name: b\ncolor: blue", "write"],
    ["tools: Read, Write, Edit, Bash", "write"],
    ["tools: *", "write"],
    ["tools: [Read, Grep, mcp__github__create_issue]", "read-only"],
    ["tools: Read Grep Bash", "read-only"],
    ["tools: Read, Edit", "read-only"],
    ["tools: Read, Edit, Bash(git add:*, git diff:*)", "read-only"],
    ["tools: Read, Edit\naccess: write", "write"],
    ["allowed-tools: Read", "read-only"],
    ["disallowedTools: Write", "read-only"],
    ["disallowedTools: [Bash(rm *)]", "read-only"],
    ["permissionMode: plan", "read-only"],
    ["hooks: { PreToolUse: [] }", "read-only"],
    ["tools: WebSearch", "none"],
    ["tools:", "none"],
    ["mode: subagent\ntools: { webfetch: false }", "write"],
    ['tools: { write: "false" }', "read-only"],
    ['tools: { "*": false, read: true }', "read-only"],
    ['tools: { "*": false }', "none"],
    ["permission: { edit: ask }", "read-only"],
    ['permission: { bash: { "*": allow, "git push*": deny } }', "read-only"],
    ['permission: { "*": deny, edit: allow, bash: allow }', "write"],
    ['permission: { read: allow, edit: allow, bash: allow, "*": deny }', "none"],
    ["permission: deny", "none"],
    ['permission: { "*": deny, read: allow, edit: { "docs/**": allow }, bash: allow }', "read-only"],
    ['permission: { "*": ask, read: allow, edit: allow, bash: { "git diff*": allow } }', "read-only"],
    ['permission: { "*": deny, read: { "docs/**": allow } }', "none"],
    ['permission: { bash: { "git diff*": allow } }', "write"],
    ["tools: Read, Edit, Bash(echo $(date) *)", "read-only"],
    ["tools: Read, Edit, Bash (git diff:*)", "read-only"],
    ["tools: Read, Edit, Bash(git diff:*", "read-only"],
    ["base: &base { tools: Read }\n<<: *base", "read-only"],
    ["denied-tools: Edit", "read-only"],
    ['description: Use it when: asked\n"tools" : Read', "read-only"],
    ["description: Use it when: asked\nuser: like this\ntools: Read", "read-only"],
  ])("gets no more access than it gives: %j", async (settings, access) => {
    expect((await roleOf(settings)).access).toBe(access);
  });

  const WEB = ["WebFetch", "WebSearch"];
  it.each([
    ["disallowedTools: mcp__db, Write", ["mcp__db"], ["mcp__db"], undefined],
    ["access: write\ntools: { db_*: false, todowrite: false }", ["db_*", "todowrite"], ["db_*"], undefined],
    ["permission: { external_directory: ask, task: allow }", ["external_directory"], ["external_directory"], undefined],
    ["permission: { webfetch: deny, doom_loop: ask }", ["doom_loop", "WebFetch"], [], undefined],
    ["disallowedTools: mcp__*", [], ["mcp__*"], []],
    ["tools: Read, Edit, Bash", WEB, [], []],
    ["tools: Read, WebSearch, mcp__db__query", ["WebFetch"], [], ["mcp__db__query"]],
    ['permission: { "*": deny, read: allow, docs_*: allow }', WEB, [], ["docs_*"]],
  ])("keeps what it denies beside files and commands: %j", async (settings, denied, required, mcpTools) => {
    expect((await roleOf(settings)).toolLimits).toEqual({ denied, required, mcpTools });
  });

  it("says what it loses, and which keys have no effect", async () => {
    expect((await roleOf("tools: Read, Edit, WebFetch\nversion: 2\ncolor: red")).warnings).toEqual([
      expect.stringMatching(/a\.md: it may not edit files here.*`access: write`/),
      expect.stringMatching(/no effect: "version"\.$/),
    ]);
  });

  it.each([
    ["name: a\nmodel: inherit", undefined, undefined],
    ["name: a\nmodel: sonnet", "sonnet", "claude"],
    ["mode: subagent\nmodel: openai/big", "openai/big", "opencode"],
    ["model: openai/big", "openai/big", undefined],
    ["agent: pi\ncolor: red\nmodel: sonnet", "sonnet", undefined],
  ])("keeps a model for the program that knows it: %j", async (settings, model, modelFor) => {
    const role = await roleOf(settings);
    expect([role.model, role.modelFor]).toEqual([model, modelFor]);
  });

  it.each(['maxTurns: "30"', "steps: 30", "max_turns: 30"])("reads %j", async (settings) => {
    expect((await roleOf(settings)).maxTurns).toBe(30);
  });

  it("is found by its own name too, and in its program's folder, where it replaces no file of ours", async () => {
    const roles = await rolesWith({
      "a.md": "---\nname: Helper\n---\nOurs.",
      "../../.claude/agents/helper.md": "Theirs.",
      "../../.claude/agents/team/b.md": "B.",
    });
    expect(["helper", "b"].map((name) => roleNamed(roles, name).prompt)).toEqual(["Ours.", "B."]);
  });

  it("is laid over the built-in role of its name, and gains no access by that", async () => {
    const roles = await rolesWith({
      "../../.claude/agents/tester.md": "---\ntools: Read\n---\nOnly look.",
      "../../.claude/agents/planner.md": "Plan.",
      "../../.opencode/agent/reviewer.md": "---\nunclosed",
    });
    expect(roleNamed(roles, "tester")).toMatchObject({ access: "read-only", prompt: "Only look." });
    expect(roleNamed(roles, "planner")).toMatchObject({ access: "read-only", prompt: "Plan." });
    expect(() => roleNamed(roles, "reviewer")).toThrow(/reviewer\.md: its front matter is not closed/);
  });

  it("keeps its limits where another role has its name", async () => {
    const roles = await rolesWith({
      "../../.claude/agents/docs.md": "---\nname: writer\ntools: Read\n---\nOnly look.",
      "../../.claude/agents/a.md": "---\ndisallowedTools: mcp__db\n---\nFirst.",
      "../../.opencode/agent/a.md": "---\npermission: { edit: deny, task: deny }\n---\nSecond.",
    });
    const warnings = [expect.stringMatching(/docs\.md: it has the name "writer" too/)];
    expect(roleNamed(roles, "writer")).toMatchObject({ access: "read-only", warnings });
    const toolLimits = { denied: ["mcp__db", "task"] };
    expect(roleNamed(roles, "a")).toMatchObject({ access: "read-only", prompt: "First.", toolLimits });
  });

  it("does not fall back on the built-in role when its override is bad", async () => {
    const roles = await rolesWith({ "tester.md": "---\naccess: nothing\n---" });
    expect(() => roleNamed(roles, "tester")).toThrow(/tester\.md: "access" must be/);
  });
});

it("suggests the role that was meant", async () => {
  const roles = await rolesWith();
  expect(roleNamed(roles, "Tester").name).toBe("tester");
  expect(() => roleNamed(roles, "reveiwer")).toThrow(
    expect.objectContaining({ code: "unknown-role", hint: 'Did you mean "reviewer"?' }),
  );
});

describe("systemPromptFor", () => {
  it("is absent when there is nothing to say", () => {
    expect(systemPromptFor({ skills: [], language: " ", extra: "" })).toBeUndefined();
  });

  it("gives the role, the skills, the language and the extra text, in that order", () => {
    const skills = [{ name: "sql", description: "", path: "/s", hash: "h", checklist: [] }];
    expect(
      systemPromptFor({ role: { name: "dba", prompt: "Check." }, skills, language: "日本語", extra: "Last." }),
    ).toMatch(/^# Your role: dba\n\nCheck\..*## sql.*answers in 日本語\..*Last\.$/s);
  });

  it("spells out a language tag", () => {
    expect(systemPromptFor({ language: "pt-BR" })).toContain("in Brazilian Portuguese.");
  });
});
