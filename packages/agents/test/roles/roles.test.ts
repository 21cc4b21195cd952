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
    ["description: Use it when: asked\nuser: like this\ntools: Read", "read-only"],
  ])("gets no more access than it gives: %j", async (settings, access) => {
    expect((await roleOf(settings)).access).toBe(access);
  });

  it("says which of its limits do not hold", async () => {
    const { warnings } = await roleOf(
      "disallowedTools: mcp__db\npermission: { external_directory: deny, task: allow }",
    );
    expect(warnings).toEqual([expect.stringMatching(/limits on mcp__db\W+(and )?external_directory do not hold/)]);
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

  it("is found by its own name too, and in its program's folder, where it replaces no role", async () => {
    const roles = await rolesWith({
      "a.md": "---\nname: Helper\n---\nOurs.",
      "../../.claude/agents/helper.md": "Theirs.",
      "../../.claude/agents/team/b.md": "B.",
      "../../.opencode/agent/reviewer.md": "---\nunclosed",
    });
    expect(["helper", "b"].map((name) => roleNamed(roles, name).prompt)).toEqual(["Ours.", "B."]);
    expect(roleNamed(roles, "reviewer").file).toBeUndefined();
    expect(roleNamed(roles, "reviewer").warnings).toEqual([expect.stringMatching(/reviewer\.md: it is not used/)]);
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
