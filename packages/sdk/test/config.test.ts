import { chmodSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { type OnFinished, scratchDirectory, writeFiles } from "@dogged/testkit";
import { describe, expect, test } from "vitest";
import { openDogged } from "../src/index.js";

const PROJECT = "project/.dogged/config.yaml";
const USER = ".config/dogged/config.yaml";

/** `bin/` is the whole PATH, and its files stand for installed agents. They are never run. */
async function open(onFinished: OnFinished, files: Record<string, string | Uint8Array>, env = {}) {
  const home = scratchDirectory(onFinished);
  mkdirSync(join(home, "project"));
  writeFiles(home, files);
  for (const path of Object.keys(files).filter((name) => name.startsWith("bin/"))) chmodSync(join(home, path), 0o755);
  const dogged = await openDogged({ cwd: join(home, "project"), env: { HOME: home, PATH: join(home, "bin"), ...env } });
  return { ...dogged, profile: dogged.runtime.host.profile };
}

describe("the config", () => {
  test.for([
    ["", "", { enabled: false }],
    ["", "sandbox: yes", { enabled: true }],
    ["sandbox: { denyRead: ~/diary }", "sandbox: true", { enabled: true, denyRead: ["~/diary"] }],
    ["sandbox: { enabled: false, allowEnv: A }", "", { enabled: false, allowEnv: ["A"] }],
    ["sandbox: { enabled: false, allowEnv: A }", "sandbox: true", { enabled: true, allowEnv: ["A"] }],
    ["sandbox: true", "sandbox: false", { enabled: true }],
    ["sandbox: { denyRead: ~/diary }", "sandbox: { denyRead: .env }", { enabled: true, denyRead: ["~/diary", ".env"] }],
  ])("reads the sandbox from %j under %j", async ([users, projects, settings], { onTestFinished }) => {
    const { config, configError } = await open(onTestFinished, { [USER]: users, [PROJECT]: projects });
    expect([config.sandbox, configError]).toEqual([settings, undefined]);
  });

  test.for([
    ["{ allowDomain: [a] }", 'Did you mean "allowDomains"?'],
    ['{ allowDomains: ["https://example.com/"] }', "expected a host such as"],
    ['{ allowWrite: ["build/*"] }', "no pattern"],
  ])("refuses the sandbox's settings %s", async ([settings, message], { onTestFinished }) => {
    expect((await open(onTestFinished, { [PROJECT]: `sandbox: ${settings}` })).configError?.message).toContain(message);
  });

  test("takes the environment over the project over the user", async ({ onTestFinished }) => {
    const files = {
      [USER]: "agent: pi\nlanguage: de\nlimits: { maxTurns: 5, maxTime: 2h }",
      [PROJECT]: "agent: codex\nlimits: { maxTurns: 7 }",
    };
    const { config, runtime } = await open(onTestFinished, files);
    expect(config).toMatchObject({ agent: "codex", language: "de" });
    expect(runtime.host.defaults.limits).toEqual({ maxTurns: 7, maxTimeMs: 7_200_000 });
    expect((await open(onTestFinished, files, { DOGGED_AGENT: "claude" })).config.agent).toBe("claude");
  });

  const TEXT = "# Prüfung\nchecks:\n  - npm test\nprotect:\n";
  test.for<[string, string | Uint8Array]>([
    ["plainly", TEXT],
    ["with a BOM and CRLF", `\uFEFF${TEXT.replaceAll("\n", "\r\n")}`],
    ["as UTF-16", Buffer.from(`\uFEFF${TEXT}`, "utf16le")],
    ["with a lone string for a list", "checks: npm test"],
  ])("means the same when saved %s", async ([, content], { onTestFinished }) => {
    const { config, configError } = await open(onTestFinished, { [PROJECT]: content });
    expect([configError, config.checks, config.protect]).toEqual([undefined, ["npm test"], undefined]);
  });

  test.for([
    ["checks: [a\nagent: pi", /config\.yaml:\d+:\d+: /],
    ["limits:\n  maxTime: 90", /config\.yaml:2:12: limits.maxTime: expected a duration/],
    ["limits:\n  maxTurn: 9", /config\.yaml:2:\d+: "maxTurn" .* "maxTurns"/],
    ["- a list", /config\.yaml:1:1: the file: /],
    ["plugins: ./nowhere.js", /nowhere\.js cannot be loaded/],
  ] as const)("names the place and the cause of a mistake in %j", async ([content, message], { onTestFinished }) => {
    const dogged = await open(onTestFinished, { [PROJECT]: content });
    await expect(dogged.goal({ objective: "x", checks: ["true"], agentCmd: "true" })).rejects.toThrow(message);
  });
});

describe("choosing an agent", () => {
  test("takes the only one installed, and lists the choices when there are several", async ({ onTestFinished }) => {
    const one = await open(onTestFinished, { "bin/codex": "" });
    expect((await one.profile({})).agent.name).toBe("codex");
    const two = await open(onTestFinished, { "bin/codex": "", "bin/pi": "" });
    await expect(two.profile({})).rejects.toMatchObject({
      code: "missing-agent",
      message: expect.stringContaining("pi, codex"),
    });
  });

  test("never gives one agent's model to another", async ({ onTestFinished }) => {
    const { profile } = await open(onTestFinished, { [PROJECT]: "agent: claude\nmodel: sonnet" });
    expect((await profile({})).agent).toMatchObject({ name: "claude", model: "sonnet" });
    expect((await profile({ agent: "codex" })).agent.model).toBeUndefined();
    const layered = await open(onTestFinished, { [USER]: "agent: claude\nmodel: sonnet", [PROJECT]: "agent: pi" });
    expect((await layered.profile({})).agent).toEqual({ name: "pi", driver: "pi" });
  });

  test("lists fallbacks in order, without the agent itself", async ({ onTestFinished }) => {
    const { profile } = await open(onTestFinished, {
      [PROJECT]: "agent: claude\nfallbacks: [{ model: haiku }, claude, codex]",
    });
    const { fallbacks } = await profile({});
    expect(fallbacks.map(({ name, model }) => [name, model])).toEqual([
      ["claude", "haiku"],
      ["codex", undefined],
    ]);
  });

  test("puts role, skills and language in the system prompt, and reports a missing skill", async ({
    onTestFinished,
  }) => {
    const { profile } = await open(onTestFinished, {
      [PROJECT]: "agent: pi\nlanguage: German",
      "project/.dogged/skills/tidy/SKILL.md":
        "---\nname: tidy\ndescription: Keeps code tidy\n---\n- Remove dead code\n",
    });
    const found = await profile({ role: "reviewer", skills: ["tidy", "absent"] });
    expect(found.systemPrompt).toMatch(/reviewer[\s\S]*Remove dead code[\s\S]*German/);
    expect(found).toMatchObject({
      access: "read-only",
      skills: [{ name: "tidy" }],
      warnings: [expect.stringContaining('"absent"')],
    });
  });
});
