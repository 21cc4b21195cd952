import { spawn } from "node:child_process";
import { mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { scratchDirectory, until, writeFiles } from "@dogged/testkit";
import { describe, expect, test } from "vitest";
import { PACKAGES, ROOT } from "../test/workspace.js";
import { commitAll, copyOfRepository, npmInstall, pack, run } from "./outside.js";

const VERSION = PACKAGES.find(({ name }) => name === "cli")?.manifest.version;

/** Installs the CLI into a project or globally, and gives the path of the binary. */
async function install(base: string, source: string, where: string) {
  const prefix = join(base, where);
  writeFiles(prefix, where === "locally" ? { "package.json": "{}" } : { "lib/.keep": "" });
  await npmInstall(prefix, ...(where === "locally" ? [] : ["--global", "--prefix", prefix]), source);
  return join(prefix, where === "locally" ? "node_modules/.bin/dogged" : "bin/dogged");
}

/** Two tasks, of which the second needs the first, become two commits on a branch. */
async function runBacklog(base: string, binary: string) {
  const cwd = join(base, "repository");
  writeFiles(cwd, {
    "tasks.md": [
      ...["- [ ] T1 Write the first file", "  - check: `test -e T1.txt`"],
      ...["- [ ] T2 Write the second file", "  - check: `test -e T1.txt && test -e T2.txt`", "  - needs: T1", ""],
    ].join("\n"),
  });
  await commitAll(cwd);
  const agent = 'touch "$DOGGED_TASK.txt"; echo "GOAL: complete"';
  const args = ["backlog", "tasks.md", "--branch", "night", "--agent-cmd", agent, "--json"];
  expect(JSON.parse(await run(cwd, binary, args, { HOME: base, DOGGED_HOME: join(base, "state") }))).toMatchObject({
    status: "succeeded",
    tasks: ["T1", "T2"].map((id) => ({ id, status: "done" })),
  });
  const changed = await run(cwd, "git", ["log", "--format=", "--name-only", "main..night"]);
  expect(changed.trim().split(/\s+/)).toEqual(["T2.txt", "tasks.md", "T1.txt", "tasks.md"]);
}

/** A backlog, a detached goal, a script and the dashboard, which between them need every process and lazy part of the bundle. */
async function use(base: string, binary: string) {
  expect(await run(base, binary, ["--version"])).toBe(`${VERSION}\n`);
  await runBacklog(base, binary);
  const cwd = join(base, "project");
  mkdirSync(cwd, { recursive: true });
  writeFiles(cwd, { "flow.ts": "export default async (ctx: any) => (await ctx.agent({ prompt: 'hello' })).text;" });
  const env = { HOME: base, DOGGED_HOME: join(base, "state") };
  const dogged = async (...args: string[]) => JSON.parse(await run(cwd, binary, [...args, "--json"], env));
  await dogged(
    "goal",
    "fix it",
    "--check",
    "test -e fixed",
    "--agent-cmd",
    'touch fixed; echo "GOAL: complete"',
    "--detach",
  );
  expect(await dogged("wait", "last")).toMatchObject({ kind: "goal", status: "succeeded" });
  expect(await dogged("run", "flow.ts", "--agent-cmd", "cat")).toMatchObject({
    result: expect.stringContaining("hello"),
  });
  const ui = spawn(binary, ["ui", "--json"], { cwd, env: { PATH: process.env.PATH, ...env } });
  try {
    let printed = "";
    ui.stdout.on("data", (text) => {
      printed += text;
    });
    await until(() => printed.endsWith("}\n") || ui.exitCode !== null);
    expect(await (await fetch(`${JSON.parse(printed).url}app.js`)).text()).toContain("Start rerun");
  } finally {
    ui.kill();
  }
}

describe.concurrent.each(["locally", "globally"])("the CLI, installed %s", (where) => {
  test("from its tarball, runs a backlog and a goal", async ({ onTestFinished }) => {
    const base = scratchDirectory(onTestFinished);
    const tarballs = await pack(["apps/cli"], base);
    await use(base, await install(base, tarballs["@dogged/cli"] ?? "", where));
  });

  test("from a git URL, runs a backlog and a goal", async ({ onTestFinished }) => {
    const base = scratchDirectory(onTestFinished);
    await use(base, await install(base, `git+file://${await copyOfRepository(join(base, "source"))}`, where));
  });
});

test("changeset version gives every published package the same new version", async ({ onTestFinished }) => {
  const copy = await copyOfRepository(scratchDirectory(onTestFinished));
  writeFiles(copy, { ".changeset/probe.md": '---\n"@dogged/errors": patch\n---\n\nA probe.\n' });
  await run(copy, join(ROOT, "node_modules/.bin/changeset"), ["version"]);
  const versions = PACKAGES.filter(({ manifest }) => !manifest.private).map(
    ({ folder }) => JSON.parse(readFileSync(join(copy, folder, "package.json"), "utf8")).version,
  );
  expect(new Set(versions).size).toBe(1);
  expect(versions[0]).not.toBe(PACKAGES[0]?.manifest.version);
});
