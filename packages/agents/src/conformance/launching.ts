import assert from "node:assert/strict";
import { mkdir, mkdtemp, readdir, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import type { AgentLaunch, AgentRequest } from "@dogged/core";
import { CONVERSATION_ID, type ConformanceCase, type ConformanceSubject, choiceOf, requestOf } from "./subject.js";

/** Linux refuses an argument or a variable of 128 KiB. */
const LONG_TEXT = `quince ${"word ".repeat(40_000)}medlar`;
const SANDBOX_OFF = /dangerously|danger-full-access|bypassPermissions|--no-sandbox|--sandbox[= ]false/i;
const mcpServers = { orchard: { command: "orchard-server", args: ["--pears"] } };

interface Fixture {
  readonly home: string;
  readonly cwd: string;
  /** `all` is everything that the program is given: arguments, variables, stdin and the driver's files. */
  launch(changes?: Partial<AgentRequest>): Promise<AgentLaunch & { all: string }>;
}

/** The contents of every file below `directory`, by path. */
async function filesIn(directory: string): Promise<Record<string, string>> {
  const entries = await readdir(directory, { recursive: true, withFileTypes: true });
  const paths = entries.filter((entry) => entry.isFile()).map(({ parentPath, name }) => join(parentPath, name));
  return Object.fromEntries(await Promise.all(paths.map(async (path) => [path, await readFile(path, "utf8")])));
}

async function withFixture(
  { driver, homeFiles = {} }: ConformanceSubject,
  check: (fixture: Fixture) => Promise<void>,
): Promise<void> {
  const root = await mkdtemp(join(tmpdir(), "dogged-conformance-"));
  const [home, cwd, directory] = [join(root, "home"), join(root, "project"), join(root, "call")];
  const launch: Fixture["launch"] = async (changes) => {
    await rm(directory, { recursive: true, force: true });
    await mkdir(directory);
    const context = { directory, env: { HOME: home, PWD: root }, conversationId: CONVERSATION_ID };
    const launched = await driver.launch(requestOf(driver, { cwd, ...changes }), context);
    const contents = Object.values(await filesIn(directory));
    const given = [launched.program, ...launched.args, ...Object.values(launched.env ?? {}), launched.stdin];
    return { ...launched, all: [...given, ...contents].join("\n") };
  };
  try {
    await Promise.all([mkdir(home), mkdir(cwd)]);
    for (const [path, content] of Object.entries(homeFiles)) {
      await mkdir(dirname(join(home, path)), { recursive: true });
      await writeFile(join(home, path), content);
    }
    await check({ home, cwd, launch });
  } finally {
    await rm(root, { recursive: true, force: true });
  }
}

/** The rules for `launch` and `unavailable`. No program is run. */
export function launchingCases(subject: ConformanceSubject): ConformanceCase[] {
  const { driver } = subject;
  const can = driver.capabilities;
  const agent = choiceOf(driver);
  const cases: ConformanceCase[] = [];
  const rule = (name: string, check: (fixture: Fixture) => Promise<void>): void => {
    cases.push({ name, run: () => withFixture(subject, check) });
  };
  const passesOn = (what: string, changes: Partial<AgentRequest>, trace: string): void =>
    rule(`passes on ${what}`, async ({ launch }) =>
      assert.ok((await launch(changes)).all.includes(trace), `${trace} does not reach the program.`),
    );

  rule("says that a program is missing, with a hint", async ({ cwd }) => {
    const problem = await driver.unavailable(agent, { PATH: cwd }, cwd);
    assert.match(problem?.message ?? "", /the-agent/);
    assert.ok(problem?.hint, "There is no hint.");
  });
  rule("finds a program without running it", async ({ cwd }) => {
    await writeFile(join(cwd, "the-agent"), '#!/bin/sh\n: > "$0.ran"\n', { mode: 0o755 });
    assert.equal(await driver.unavailable(agent, { PATH: cwd }, cwd), undefined);
    assert.deepEqual(await readdir(cwd), ["the-agent"]);
  });
  for (const field of ["prompt", "systemPrompt"]) {
    rule(`passes on a ${field} that is too long for an argument`, async ({ launch }) => {
      const { all, args, env = {} } = await launch({ [field]: LONG_TEXT });
      assert.ok(all.includes(LONG_TEXT), "It does not reach the program whole.");
      assert.ok(
        [...args, ...Object.values(env)].every((value = "") => value.length < 100_000),
        "It is in an argument or a variable.",
      );
    });
  }
  rule("names the workspace in PWD", async ({ cwd, launch }) => assert.equal((await launch()).env?.PWD, cwd));
  rule("describes the same start in the same way", async ({ launch }) =>
    assert.deepEqual(await launch(), await launch()),
  );
  rule("leaves the sandbox on, and the user's home and workspace untouched", async ({ home, cwd, launch }) => {
    const before = await filesIn(home);
    for (const access of ["write", "read-only", "none"] as const) {
      const { all } = await launch({ access, mcpServers, systemPrompt: "Be brief.", extraDirectories: [home] });
      assert.doesNotMatch(all, SANDBOX_OFF);
    }
    assert.deepEqual([await filesIn(home), await readdir(cwd)], [before, []]);
  });
  passesOn("the user's arguments", { agent: { ...agent, args: ["--espalier"] } }, "--espalier");
  if (can.model) passesOn("the model", { agent: { ...agent, model: "russet-2" } }, "russet-2");
  if (can.conversation) passesOn("the conversation", { conversation: { id: "talk-41" } }, "talk-41");
  if (can.mcp) {
    passesOn("MCP servers", { mcpServers }, "orchard");
    rule("starts no MCP server without tools", async ({ launch }) =>
      assert.ok(
        !(await launch({ access: "none", mcpServers })).all.includes("orchard-server"),
        "The server is passed on.",
      ),
    );
  }
  for (const access of [...(can.readOnly ? ["read-only" as const] : []), ...(can.noTools ? ["none" as const] : [])]) {
    rule(`tells the program of the access ${access}`, async ({ launch }) =>
      assert.notEqual((await launch({ access })).all, (await launch()).all),
    );
  }
  return cases;
}
