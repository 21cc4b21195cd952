import { existsSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { type ModelRequest, writeFiles } from "@dogged/testkit";
import { describe, expect, test } from "vitest";
import { echoServer, PROGRAMS, steps } from "../src/index.js";
import { call } from "./call.js";
import { amend, SUBJECTS, sandboxFor } from "./subjects.js";

const mcpServers = { rig: echoServer("rig") };
const userServers = { db: echoServer("db"), docs: echoServer("docs") };

describe.each(SUBJECTS.filter(({ driver }) => driver.canDeny))("$name", (subject) => {
  const program = PROGRAMS[subject.program];

  test.each([
    ["write", { denied: ["mcp__db", "WebFetch"], required: [] }],
    ["read-only", { denied: ["webfetch"], required: [], mcpTools: ["docs_*"] }],
  ] as const)("with %s access, is not offered what its role denies", async (access, limits) => {
    const sandbox = await sandboxFor(subject, { script: steps({ text: "Done." }), userServers });
    const agent = { toolLimits: JSON.parse(JSON.stringify(limits)) };
    expect(await call(subject, sandbox, { access, agent, mcpServers })).toMatchObject({ outcome: "ok" });
    const tools = sandbox.model.requests.at(-1)?.tools ?? [];
    const offered = ["rig", "docs", "db"].filter((server) => tools.includes(program.mcpTool(server, "echo")));
    expect(offered).toEqual(["rig", "docs"]);
    expect(tools.filter((tool) => /^(read|webfetch|ScheduleWakeup)$/i.test(tool))).toHaveLength(1);
  });
});

test("OpenCode keeps to the project and the run's own folder, whatever the user's config allows", async () => {
  const subject = SUBJECTS.find(({ name }) => name === "opencode") ?? expect.unreachable();
  const { read, write } = PROGRAMS.opencode;
  const script = (request: ModelRequest) =>
    steps({ tool: read(join(sandbox.root, "other/note.txt")) }, { tool: write(kept, "x") }, { text: "Done." })(request);
  const sandbox = await sandboxFor(subject, { script });
  const [extra, kept] = [join(sandbox.root, "extra"), join(sandbox.root, "extra/kept.txt")];
  mkdirSync(extra);
  writeFiles(sandbox.root, { "other/note.txt": "never-shown" });
  const permission = { external_directory: "allow", "*": "allow" };
  amend(join(sandbox.home, ".config/opencode/opencode.json"), { permission, agent: { build: { permission } } });
  const agent = { toolLimits: { denied: ["external_directory"], required: [] } };
  expect(await call(subject, sandbox, { agent, extraDirectories: [extra] })).toMatchObject({ outcome: "ok" });
  expect(JSON.stringify(sandbox.model.requests.at(-1)?.messages)).not.toContain("never-shown");
  expect(existsSync(kept)).toBe(true);
});
